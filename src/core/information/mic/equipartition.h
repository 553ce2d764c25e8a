#pragma once

#include <algorithm>
#include <cstdint>

namespace condep {

/// Gathers `blocks` ordered blocks into at most `parts` parts of about equal size (Reshef and
/// others 2011): a block joins a part only if it brings the part nearer to its share of the points
/// that are left. `starts[b]` is the number of points before block b, for b up to `blocks`.
/// Writes the first block of each part and then `blocks`, and returns the number of parts.
inline int equipartition(const int* starts, int blocks, int parts, int* firsts) {
  const int points = starts[blocks];
  // Blocks are mostly alike, so each search starts where equal ones would end.
  const int usual = std::max((blocks + parts / 2) / parts, 1);
  int closed = 0;
  for (int first = 0; first < blocks;) {
    firsts[closed] = first;
    const std::int64_t open = parts - closed++;
    // A block opens the next part when its middle lies at or past the end of this part's share.
    const int before = starts[first];
    const std::int64_t double_end = 2 * (before * open + points - before);
    const auto opens_part = [&](int block) {
      return block == blocks || (starts[block] + starts[block + 1]) * open >= double_end;
    };
    int next = std::min(first + usual, blocks);
    while (next > first + 1 && opens_part(next - 1)) --next;
    while (!opens_part(next)) ++next;
    first = next;
  }
  firsts[closed] = blocks;
  return closed;
}

}  // namespace condep
