#include "core/regression/strata.h"

#include <numeric>

namespace condep {

RankedColumn single_stratum(std::size_t rows) {
  RankedColumn stratum;
  stratum.group.resize(rows);
  stratum.order.resize(rows);
  std::iota(stratum.order.begin(), stratum.order.end(), 0);
  stratum.starts.push_back(static_cast<int>(rows));
  return stratum;
}

RankedColumn cross(const RankedColumn& outer, const RankedColumn& inner) {
  if (outer.groups() == 1) return inner;
  RankedColumn cells;
  if (&combine(outer, inner, cells) == &outer) return outer;
  return cells;
}

std::vector<int> group_sizes(const RankedColumn& column) {
  std::vector<int> sizes(column.groups());
  for (int group = 0; group < column.groups(); ++group) sizes[group] = column.group_size(group);
  return sizes;
}

Series group_products(const RankedColumn& column, const Series& a, const Series& b) {
  Series sums(column.groups());
  for_each_interleaved(
      a.size(), [&](std::size_t row) CONDEP_KERNEL { sums[column.group[row]] += a[row] * b[row]; });
  return sums;
}

Series indicator(const RankedColumn& column, int group) {
  Series values = new_series(column.rows());
  for (int i = column.starts[group]; i < column.starts[group + 1]; ++i) values[column.order[i]] = 1;
  return values;
}

}  // namespace condep
