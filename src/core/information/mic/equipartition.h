#pragma once

#include <cstdint>

namespace condep {

/// The points from `start` to before `end`, which no part may split.
struct PointBlock {
  int start;
  int end;
};

/// Gathers ordered blocks of points into at most `parts` parts of about equal size (Reshef and
/// others 2011): a block joins a part only if it brings the part nearer to its share of the points
/// that are left. `block_at(i)` is the block of point i, and is asked once for each part. Writes
/// the first point of each part and then `points`, and returns the number of parts.
template <class BlockAt>
int equipartition(int points, int parts, const BlockAt& block_at, int* starts) {
  int closed = 0;
  for (int start = 0; start < points;) {
    starts[closed] = start;
    const int open = parts - closed++;
    if (open == 1) break;
    // A block opens the next part when its middle lies at or past the end of this part's share.
    const PointBlock block = block_at(start + (points - start) / open);
    const std::int64_t double_middle =
        std::int64_t{block.start} + block.end - std::int64_t{2} * start;
    const bool opens =
        block.start > start && double_middle * open >= std::int64_t{2} * (points - start);
    start = opens ? block.start : block.end;
  }
  starts[closed] = points;
  return closed;
}

}  // namespace condep
