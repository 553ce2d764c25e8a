#pragma once

// Effective sample sizes for columns with rare or extreme values.
//
// When one of two columns is permuted, z = r sqrt(n) has variance 1 whatever their shapes. But its
// third and fourth cumulants are about s1 s2 / sqrt(n) and k1 k2 / n, for skewnesses s and excess
// kurtoses k, so two rare events that meet in one row give a z that Gaussian data never would.
//
// z is taken as a sum of Poisson jumps of +a and -a with those cumulants. With a^2 the fourth and
// a b the third, its cumulant generating function at t = u / a is
//
//   K = (cosh u - 1 + b (sinh u - u)) / a^2.
//
// At the saddlepoint, K' = z, the deviance 2 (t z - K) is close to chi-square (Daniels 1954). For
// two rare events it is the G statistic of their table. The pair keeps deviance / z^2 of its rows.
// bench/studies/rare-events.R and real-tables-gaussian.R check the error rates.

#include "core/moments/moments.h"
#include "core/support/control.h"

namespace condep {

/// Lowers `pair_n` to its value at the observed partial correlation, and `sparse_pair_n` to its
/// value at the weakest correlation that earns an edge in a search. Both may be empty, and stay so
/// if no pair needs this. Sets `long_tailed`.
void allow_for_tails(SampleMoments& moments, Control& control);

}  // namespace condep
