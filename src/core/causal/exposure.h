#pragma once

#include <cstddef>
#include <vector>

#include "core/causal/sample.h"

namespace condep {

/// The functions of a cause that its effect is fitted with.
struct Exposure {
  /// A two-valued column always has levels. Throws Failure("constant_column").
  Exposure(const EffectSample& sample, int column, bool by_level);

  /// Ascending; empty for a number.
  std::vector<double> levels;
  /// One for each contrast: the number, or an indicator of each level but the first.
  SeriesList terms;
  /// How many of the column's units a term's 1 stands for.
  double unit = 1;
};

/// Functions of a number that enter a model together, with their derivatives.
struct Bends {
  SeriesList values;
  SeriesList slopes;
};

/// A parabola and, with enough distinct values, that with a natural cubic spline, in the term of a
/// number.
std::vector<Bends> bends_of(const Exposure& number, const EffectSample& sample);

}  // namespace condep
