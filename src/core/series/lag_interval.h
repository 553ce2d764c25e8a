#pragma once

// What widens the 95% interval of a lagged edge. bench/studies/time.R measures the coverage.

#include <functional>

namespace condep {

/// In standard errors, for an ordinary interval.
constexpr double kIntervalErrors = 1.959964;

/// An edge is listed only if its chi-square `gain` passes `price`, so a weak one is overestimated.
/// Returns how many standard errors further towards 0 the interval reaches given that (Zhong and
/// Prentice 2008). The slope lies so many `errors` from 0.
double reach_for_selection(double gain, double price, double errors);

/// Least squares underrates the slope on a series' own past (Kendall 1954). Returns how many
/// standard errors, each of size `error`, the interval reaches above its ordinary end `high`.
double reach_for_persistence(double high, double error, double rows, bool has_trend);

/// A slope's correction for the means grows with the slope, and so magnifies its error. Returns how
/// far the slope moves if least squares is off by `error`, up to about `most`. `correction` is the
/// growth of the correction with a move.
double magnified(double error, double most, const std::function<double(double move)>& correction);

}  // namespace condep
