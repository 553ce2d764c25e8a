#include "core/resample/group_design.h"

#include <algorithm>
#include <array>
#include <map>

namespace condep {

GroupDesign::GroupDesign(const std::vector<GroupData>& groups) : patterns(groups.size() + 1) {
  std::vector<std::array<int, 3>> places;  // unit, group, row
  for (int group = 0; group < static_cast<int>(groups.size()); ++group) {
    const Table& table = groups[group].table;
    for (int row = 0; row < static_cast<int>(table.rows); ++row) {
      const int own = -static_cast<int>(places.size());
      places.push_back({table.roles.cluster ? table.roles.cluster[row] : own, group, row});
    }
  }
  std::sort(places.begin(), places.end());
  for (std::size_t k = 0; k < places.size(); ++k) {
    const bool is_new_unit = k == 0 || places[k][0] != places[k - 1][0];
    if (is_new_unit) first_cell.push_back(first_row.size());
    if (is_new_unit || places[k][1] != places[k - 1][1]) {
      first_row.push_back(k);
      group_of_cell.push_back(places[k][1]);
    }
    rows.push_back(places[k][2]);
  }
  first_cell.push_back(first_row.size());
  first_row.push_back(rows.size());

  std::map<std::vector<int>, std::size_t> counts;
  for (std::size_t unit = 0; unit < units(); ++unit) {
    ++counts[{group_of_cell.data() + first_cell[unit],
              group_of_cell.data() + first_cell[unit + 1]}];
  }
  for (const auto& [own, count] : counts) patterns[own.size()].push_back({own, count});
}

Dealer::Dealer(const GroupDesign& design) : left_(design.patterns), units_left_(left_.size()) {
  for (std::size_t cells = 0; cells < left_.size(); ++cells) {
    for (const GroupDesign::Pattern& pattern : left_[cells]) units_left_[cells] += pattern.units;
  }
}

const std::vector<int>& Dealer::deal(std::size_t cells, RandomStream& random) {
  auto pattern = left_[cells].begin();
  for (std::size_t drawn = random.below(units_left_[cells]--); drawn >= pattern->units; ++pattern) {
    drawn -= pattern->units;
  }
  --pattern->units;
  random.shuffle(pattern->groups);
  return pattern->groups;
}

}  // namespace condep
