#include "core/independence/discrete_test.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/independence/common_association.h"
#include "core/independence/evidence.h"
#include "core/independence/g_moments.h"
#include "core/independence/strata.h"
#include "core/information/discrete.h"
#include "core/support/distributions.h"

namespace condep {
namespace {

double sum_of_count_log_count(const RankedColumn& cells) {
  double sum = 0;
  for (const int count : group_sizes(cells)) sum += times_log(count);
  return sum;
}

// The sorted sizes of the groups from `next` on that add up to one stratum's `total`.
std::vector<int> take_margin(const RankedColumn& margin, int& next, int total) {
  std::vector<int> sizes;
  for (; total > 0; total -= sizes.back()) sizes.push_back(margin.group_size(next++));
  std::sort(sizes.begin(), sizes.end());
  return sizes;
}

// A shifted and scaled chi-square with the same three moments. The skewness is kept from falling
// far, because the fit would then cut the tail short.
double log_g_tail(double g, NullMoments null) {
  const double scale = std::max(0.4, null.third / (4 * null.variance));
  const double df = null.variance / (2 * scale * scale);
  return log_chi_square_tail(std::max(0.0, (g - null.mean) / scale + df), df);
}

}  // namespace

TestResult discrete_test(const Variable& x, const Variable& y, const Variables& given) {
  RankedColumn strata = single_stratum(x.rows());
  for (const Variable* variable : given) strata = cross(strata, variable->ranked());
  const RankedColumn x_margin = cross(strata, x.ranked());
  const RankedColumn y_margin = cross(strata, y.ranked());

  // Small strata have few different margins between them.
  std::map<std::pair<std::vector<int>, std::vector<int>>, NullMoments> known;
  NullMoments null;
  double df = 0;
  double largest_chi_square = 0;
  int informative_strata = 0;
  int next_x = 0;
  int next_y = 0;
  for (const int total : group_sizes(strata)) {
    const std::vector<int> rows = take_margin(x_margin, next_x, total);
    const std::vector<int> columns = take_margin(y_margin, next_y, total);
    if (rows.size() < 2 || columns.size() < 2) continue;
    const auto [entry, is_new] = known.try_emplace({rows, columns});
    if (is_new) entry->second = g_moments(rows, columns);
    const NullMoments& moments = entry->second;
    null.third += moments.third;
    null.mean += moments.mean;
    null.variance += moments.variance;
    df += static_cast<double>((rows.size() - 1) * (columns.size() - 1));
    largest_chi_square += total * static_cast<double>(std::min(rows.size(), columns.size()) - 1);
    ++informative_strata;
  }
  TestResult result;
  if (informative_strata == 0) return result;

  const RankedColumn cells = cross(x_margin, y.ranked());
  const double g = 2 * (sum_of_count_log_count(cells) + sum_of_count_log_count(strata) -
                        sum_of_count_log_count(x_margin) - sum_of_count_log_count(y_margin));
  result.pattern = LinkPattern::kGroups;
  result.statistic = std::max(g, 0.0);
  result.df = df;
  // In strata of two rows, for one, G is the same for every table.
  constexpr double kNoVariance = 1e-9;
  result.log_p = null.variance > kNoVariance ? log_g_tail(g, null) : 0;
  set_association(result, g - null.mean, null.variance, largest_chi_square);

  if (informative_strata > 1) {
    const TestResult common = common_association_test(x.ranked(), y.ranked(), strata);
    constexpr double kCommonShare = 0.7;
    StrongestEvidence evidence;
    evidence.offer(result.log_p, 1 - kCommonShare);
    if (evidence.offer(common.log_p, kCommonShare)) {
      result.estimate = common.estimate;
      result.std_error = common.std_error;
    }
    result.log_p = evidence.log_p(std::isnan(common.log_p) ? 1 - kCommonShare : 1);
  }
  result.log_p = std::max(result.log_p, log_table_probability(strata, x_margin, y_margin, cells));
  return result;
}

}  // namespace condep
