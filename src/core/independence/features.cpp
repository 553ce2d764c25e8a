#include "core/independence/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/independence/strata.h"
#include "core/support/distributions.h"
#include "core/support/simd.h"

namespace condep {
namespace {

// Bins are equally wide, but never split a group; the empty ones are left out.
std::vector<int> bins_by_position(const Series& positions) {
  std::vector<int> bins(positions.size());
  if (positions.size() <= Features::kMaxBins) {
    std::iota(bins.begin(), bins.end(), 0);
    return bins;
  }
  // A little short of the full width, so that rounding cannot decide the bin of any position.
  constexpr double kWidth = Features::kMaxBins - 1e-9;
  const auto slot = [&](std::size_t i) { return std::lround((positions[i] - 0.5) * kWidth); };
  for (std::size_t i = 1; i < bins.size(); ++i) {
    bins[i] = bins[i - 1] + static_cast<int>(slot(i) != slot(i - 1));
  }
  return bins;
}

// Deals the groups out to the bins, largest first.
std::vector<int> bins_by_size(const RankedColumn& column, std::size_t bin_count) {
  std::vector<int> by_size(column.groups());
  std::iota(by_size.begin(), by_size.end(), 0);
  std::stable_sort(by_size.begin(), by_size.end(),
                   [&](int a, int b) { return column.group_size(a) > column.group_size(b); });
  std::vector<int> bins(by_size.size());
  for (std::size_t place = 0; place < bins.size(); ++place) {
    bins[by_size[place]] = static_cast<int>(place % bin_count);
  }
  return bins;
}

// Of centred `values`, of which value i occurs `counts[i]` times.
Cumulants cumulants_of(const Series& values, const std::vector<int>& counts) {
  double n = 0;
  double second = 0;
  double third = 0;
  double fourth = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double square = values[i] * values[i];
    n += counts[i];
    second += counts[i] * square;
    third += counts[i] * square * values[i];
    fourth += counts[i] * square * square;
  }
  if (n < 4 || second == 0) return {};
  // Fisher's k-statistics, which are the ones that enter the moments under permutation.
  return {n * std::sqrt(n - 1) / (n - 2) * third / (second * std::sqrt(second)),
          (n - 1) / ((n - 2) * (n - 3)) * ((n + 1) * n * fourth / (second * second) - 3 * (n - 1))};
}

}  // namespace

Series feature_curve(std::size_t index, const Series& positions) {
  const double frequency = kPi * static_cast<double>(index + 1);
  Series curve(positions);
  for (double& u : curve) u = index == 1 ? (u - 0.5) * (u - 0.5) : std::cos(frequency * u);
  return curve;
}

Features Features::of_number(const RankedColumn& column, std::size_t wanted) {
  Series positions(column.groups());
  for (int group = 0; group < column.groups(); ++group) {
    positions[group] = (column.double_rank(group) - 1) / (2.0 * column.rows());
  }
  return of_number(column, wanted, positions);
}

Features Features::of_number(const RankedColumn& column, std::size_t wanted,
                             const Series& positions) {
  Features features;
  if (column.groups() < 2) return features;
  const std::vector<int> bin_of_group = bins_by_position(positions);
  features.fill_bins(column, bin_of_group);
  const auto bin_means = [&](const Series& of_group) {
    Series means(features.bin_counts_.size());
    for (int group = 0; group < column.groups(); ++group) {
      means[bin_of_group[group]] += of_group[group] * column.group_size(group);
    }
    for (std::size_t bin = 0; bin < means.size(); ++bin) means[bin] /= features.bin_counts_[bin];
    return means;
  };

  // A binned curve that is orthogonal to the scores' bin means is orthogonal to the scores.
  std::vector<Series> curves{bin_means(features.set_scores(column))};
  const Series bin_positions = bin_means(positions);
  for (std::size_t index = 1; index < std::min(wanted, bin_positions.size() - 1); ++index) {
    curves.push_back(feature_curve(index, bin_positions));
  }
  features.orthonormalize(curves);
  return features;
}

Features Features::of_category(const RankedColumn& column, std::size_t bins) {
  Features features;
  if (column.groups() < 2) return features;
  features.fill_bins(column, bins_by_size(column, bins));
  const std::size_t used = features.bin_counts_.size();
  std::vector<Series> indicators(used - 1, Series(used));
  for (std::size_t bin = 0; bin + 1 < used; ++bin) indicators[bin][bin] = 1;
  features.orthonormalize(indicators);
  return features;
}

Features Features::moved(const std::vector<int>& source) const {
  Features result(*this);
  for (std::size_t row = 0; row < source.size(); ++row) {
    result.bin_of_row_[row] = bin_of_row_[source[row]];
    result.score_[row] = score_[source[row]];
  }
  return result;
}

void Features::fill_bins(const RankedColumn& column, const std::vector<int>& bin_of_group) {
  bin_counts_.assign(*std::max_element(bin_of_group.begin(), bin_of_group.end()) + 1, 0);
  bin_of_row_.resize(column.rows());
  for (std::size_t row = 0; row < rows(); ++row) {
    bin_of_row_[row] = static_cast<std::uint8_t>(bin_of_group[column.group[row]]);
    ++bin_counts_[bin_of_row_[row]];
  }
}

// Returns the centred score of each group.
Series Features::set_scores(const RankedColumn& column) {
  const std::vector<int> sizes = group_sizes(column);
  const double n = column.rows();
  Series scores(sizes.size());
  double mean = 0;
  for (int group = 0; group < column.groups(); ++group) {
    // Without ties the upper half mirrors the lower.
    const int mirror = column.groups() - 1 - group;
    scores[group] = mirror < group && !column.has_ties()
                        ? -scores[mirror]
                        : normal_quantile(column.double_rank(group) / (2 * (n + 1)));
    mean += scores[group] * sizes[group] / n;
  }
  double squared_length = 0;
  for (std::size_t group = 0; group < sizes.size(); ++group) {
    scores[group] -= mean;
    squared_length += scores[group] * scores[group] * sizes[group];
  }
  score_cumulants_ = cumulants_of(scores, sizes);
  score_.resize(rows());
  const double unit = 1 / std::sqrt(squared_length);
  for (std::size_t row = 0; row < rows(); ++row) score_[row] = unit * scores[column.group[row]];
  return scores;
}

void Features::orthonormalize(const std::vector<Series>& curves) {
  // Scaled by the root of its count, a bin stands for all of its rows.
  Series root(bin_counts_.begin(), bin_counts_.end());
  for (double& count : root) count = std::sqrt(count);
  Basis basis;
  basis.add(root);
  for (const Series& curve : curves) basis.add(times(curve, root));

  for (double& value : root) value = 1 / value;
  leading_by_bin_.assign(root.size(), Leading{});
  for (std::size_t index = 0; index + 1 < basis.size(); ++index) {
    table_.push_back(times(basis[index + 1], root));
    if (index == 0 || index >= kLeading) continue;  // The score is not binned.
    for (std::size_t bin = 0; bin < root.size(); ++bin) {
      leading_by_bin_[bin][index] = table_[index][bin];
    }
  }
}

Series Features::column(std::size_t index) const {
  if (index == 0 && !is_category()) return score_;
  Series values(rows());
  for (std::size_t row = 0; row < rows(); ++row) values[row] = table_[index][bin_of_row_[row]];
  return values;
}

std::vector<Series> Features::columns() const {
  std::vector<Series> all(size());
  for (std::size_t index = 0; index < size(); ++index) all[index] = column(index);
  return all;
}

Series Features::products(const Series& values) const {
  Series sums(bin_counts_.size());
  for (std::size_t row = 0; row < rows(); ++row) sums[bin_of_row_[row]] += values[row];
  Series result(size());
  for (std::size_t index = 0; index < size(); ++index) result[index] = inner(table_[index], sums);
  if (!is_category()) result[0] = inner(score_, values);
  return result;
}

void Features::correlate(const Features& other, Leading* correlations) const {
  vectorized([&](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    const std::size_t count = rows();
    const std::size_t bins = bin_counts_.size();
    const std::uint8_t* own_bin = bin_of_row_.data();
    const std::uint8_t* other_bin = other.bin_of_row_.data();
    const Leading* other_leading = other.leading_by_bin_.data();
    const double* other_score = other.score_.data();
    const double* own_score = is_category() ? other_score : score_.data();

    std::array<Leading, kMaxBins> sums;
    std::fill_n(sums.begin(), bins, Leading{});
    const Pack first_lane{1, 0, 0, 0};
    Pack with_score{};
    for (std::size_t row = 0; row < count; ++row) {
      const Pack partner =
          *pack_at<Pack>(other_leading[other_bin[row]].data()) + first_lane * other_score[row];
      *pack_at<Pack>(sums[own_bin[row]].data()) += partner;
      with_score += partner * own_score[row];
    }
    for (std::size_t index = 0; index < size(); ++index) {
      const double* feature = table_[index].data();
      Pack sum{};
      for (std::size_t bin = 0; bin < bins; ++bin)
        sum += *pack_at<Pack>(sums[bin].data()) * feature[bin];
      *pack_at<Pack>(correlations[index].data()) = sum;
    }
    if (!is_category()) *pack_at<Pack>(correlations[0].data()) = with_score;
  });
}

Cumulants Features::cumulants(std::size_t first, const Series& weights) const {
  if (first == 0 && !is_category()) {
    return {std::copysign(1.0, weights[0]) * score_cumulants_.skewness, score_cumulants_.kurtosis};
  }
  Series combined(bin_counts_.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (std::size_t bin = 0; bin < combined.size(); ++bin) {
      combined[bin] += weights[i] * table_[first + i][bin];
    }
  }
  return cumulants_of(combined, bin_counts_);
}

}  // namespace condep
