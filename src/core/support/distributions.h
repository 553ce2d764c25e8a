#pragma once

// Distribution functions. None throws: an argument out of range gives NaN.

namespace condep {

double normal_cdf(double z);
double normal_quantile(double probability);

/// P(X > x) for a chi-square variable; 1 when `x` is not positive.
double chi_square_tail(double x, double df);
/// The x with P(X > x) = `probability`.
double chi_square_tail_quantile(double probability, double df);

/// P(|T| > |t|) for Student's t.
double student_two_sided(double t, double df);
/// P(X > x) for a beta variable.
double beta_tail(double x, double a, double b);

/// Logarithms of the tails above that stay finite where those underflow.
double log_chi_square_tail(double x, double df);
double log_beta_tail(double x, double a, double b);

double digamma(double x);
/// Unlike std::lgamma, safe on any thread.
double log_gamma(double x);

}  // namespace condep
