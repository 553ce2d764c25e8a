#pragma once

#include <optional>

#include "core/information/mic/mic_cuts.h"
#include "core/information/mic/mic_units.h"

namespace condep {

/// Finds the best of many columns without trying every cut at every level.
///
/// With a price on each column in place of a limit on their number, a pass from the left and one
/// from the right bound the best grid that has a cut at a given boundary. At a price that buys
/// about as many columns as are allowed, few boundaries come near the best, and the exact search
/// needs only those.
class CutShortlist {
 public:
  explicit CutShortlist(Control& control) : cuts_(control) {}

  /// The exact information of `columns` columns, or nothing if it is below `needed`. `all` has
  /// been reset to `units`.
  std::optional<double> information(CutSearch& all, const Units& units, const EntropyTable& entropy,
                                    int columns, double needed);

 private:
  CutSearch cuts_;
  Units units_;
  Scratch<int> boundaries_;
  Scratch<double> shortfalls_;  // By boundary: how far a cut there lies below the priced best.
};

}  // namespace condep
