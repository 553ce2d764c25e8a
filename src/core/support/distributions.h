#pragma once

// Distribution functions. None throws: an argument out of range gives NaN.

#include <cstddef>

namespace condep {

constexpr double kPi = 3.14159265358979323846;

double normal_quantile(double probability);
/// Replaces each probability by its normal_quantile().
void normal_quantiles(double* values, std::size_t count);

/// P(X > x) for a chi-square variable; 1 when `x` is not positive.
double chi_square_tail(double x, double df);
/// The x with P(X > x) = `probability`.
double chi_square_tail_quantile(double probability, double df);

/// log P(X > x) for a chi-square and a beta variable; finite even where P underflows.
double log_chi_square_tail(double x, double df);
double log_beta_tail(double x, double a, double b);

double digamma(double x);
/// Unlike std::lgamma, safe on any thread.
double log_gamma(double x);
double log_factorial(int count);

}  // namespace condep
