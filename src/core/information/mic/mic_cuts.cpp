#include "core/information/mic/mic_cuts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/scratch.h"
#include "core/support/simd.h"

namespace condep {
namespace {

static_assert(Units::kPadding == kLanes - 1, "a pack may start at the last boundary");

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// Totals this close are equal but for rounding, and the grid with fewer cuts is shown.
constexpr double kSameTotal = 1e-9;

// Ruling cuts out pays only with this many units to come, and never works for the first cut.
constexpr int kFewestUnitsLeftToPrune = 16;

// Up to this many points, the logarithms would be a good part of a call, and are taken only once.
constexpr int kSharedEntropies = 2048;

// A sweep checks for an interrupt after this many units, or with more rows than that after every
// few.
constexpr int kUnitsPerCheck = 512;

// Sets worths[kLanes * s + j] to w(s, t + j), for four s from `first` and four j.
// Looking f up is most of the work of MIC; in such a tile, a lookup is little more than one load.
template <class Pack>
CONDEP_INLINE void fill_tile(const Units& units, const double* f, int first, int t,
                             double* worths) {
  const std::ptrdiff_t stride = units.stride();
  const int* starts = units.before(first);
  const int* ends = units.before(t);
  Pack sums[kLanes];
  const auto add_row = [&](int row, bool is_total) CONDEP_KERNEL {
    const double* tables[kLanes];
#pragma GCC unroll 4
    for (int j = 0; j < kLanes; ++j) tables[j] = f - ends[row + j * stride];
#pragma GCC unroll 4
    for (int i = 0; i < kLanes; ++i) {
      const std::ptrdiff_t at = starts[row + i * stride];
      const Pack terms{tables[0][at], tables[1][at], tables[2][at], tables[3][at]};
      sums[i] = is_total ? -terms : sums[i] + terms;
    }
  };
  const int rows = units.rows();
  add_row(rows, true);
  for (int row = 0; row < rows; ++row) add_row(row, false);
#pragma GCC unroll 4
  for (int i = 0; i < kLanes; ++i) *pack_at<Pack>(worths + kLanes * (first + i)) = sums[i];
}

// Fills the pack of each s from `start` to t + 3 with w(s, t) to w(s, t + 3).
template <class Pack>
CONDEP_INLINE void fill_worths(const Units& units, const double* f, int start, int t,
                               double* worths) {
  for (int s = start; s < t; s += kLanes) fill_tile<Pack>(units, f, s, t, worths);
  // A column cannot end before it starts.
  *pack_at<Pack>(worths + kLanes * (t + 1)) += Pack{kImpossible, 0, 0, 0};
  *pack_at<Pack>(worths + kLanes * (t + 2)) += Pack{kImpossible, kImpossible, 0, 0};
  *pack_at<Pack>(worths + kLanes * (t + 3)) = Pack{kImpossible, kImpossible, kImpossible, 0};
}

// The most that totals[s] + worths[kLanes * s] reaches for s from `first` to t + 3, lane by lane.
template <class Pack>
CONDEP_INLINE void best_extension(const double* totals, const double* worths, std::ptrdiff_t first,
                                  std::ptrdiff_t t, Pack& best) {
  // Four maxima at once hide each other's latency. Seeing a candidate twice does no harm.
  Pack most[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) most[i] = Pack{} + kImpossible;
  const auto try_four = [&](std::ptrdiff_t s) CONDEP_KERNEL {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      const Pack total = totals[s + i] + *pack_at<Pack>(worths + kLanes * (s + i));
      raise_to(most[i], total);
    }
  };
  for (std::ptrdiff_t s = first; s < t; s += 4) try_four(s);
  try_four(t);
  raise_to(most[0], most[1]);
  raise_to(most[2], most[3]);
  raise_to(most[0], most[2]);
  best = most[0];
}

std::vector<double> entropy_values(int most) {
  std::vector<double> values(2 * static_cast<std::size_t>(most) + 1);
  for (int i = 2; i <= most; ++i) values[most + i] = values[most - i] = i * std::log(i);
  return values;
}

}  // namespace

void EntropyTable::cover(int most) {
  static const std::vector<double> shared = entropy_values(kSharedEntropies);
  const auto reach = [](const std::vector<double>& values) { return values.size() / 2; };
  const auto needed = static_cast<std::size_t>(most);
  if (needed > std::max(reach(shared), reach(own_values_))) own_values_ = entropy_values(most);
  const std::vector<double>& values = own_values_.empty() ? shared : own_values_;
  at_zero_ = values.data() + reach(values);
}

double CutSearch::worth(int from, int to) const {
  const auto term = [&](int row) {
    return entropy_[units_->before(to)[row] - units_->before(from)[row]];
  };
  double sum = -term(units_->rows());
  for (int row = 0; row < units_->rows(); ++row) sum += term(row);
  return sum;
}

void CutSearch::reset(const Units& units, const EntropyTable& entropy) {
  units_ = &units;
  const double* f = entropy_ = entropy.at_zero();
  stride_ = units.count() + kLanes;
  double* first = room_for(totals_, stride_);
  double* last = room_for(last_column_, stride_);
  const int rows = units.rows();
  const int count = units.count();
  const std::ptrdiff_t stride = units.stride();
  const int* before = units.before(0);
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    for (int t = 0; t <= count; t += kLanes) {
      Pack left = {};
      Pack right = {};
      const auto add_row = [&](int row) CONDEP_KERNEL {
        const int* counts = before + t * stride + row;
        const std::ptrdiff_t i[] = {counts[0], counts[stride], counts[2 * stride],
                                    counts[3 * stride]};
        const double* rest = f - before[count * stride + row];
        left += Pack{f[i[0]], f[i[1]], f[i[2]], f[i[3]]};
        right += Pack{rest[i[0]], rest[i[1]], rest[i[2]], rest[i[3]]};
      };
      add_row(rows);
      left = -left;
      right = -right;
      for (int row = 0; row < rows; ++row) add_row(row);
      *pack_at<Pack>(first + t) = left;
      *pack_at<Pack>(last + t) = right;
    }
  });
}

void CutSearch::solve(int columns) { sweep(columns, units_->count()); }

// The units are taken in stretches, and a column that spans several is split free of charge at the
// first and the last boundary between stretches that it crosses. Then w is needed only within a
// stretch and between the starts of stretches. Short stretches cost less, but give away more.
void CutSearch::bound(int columns) {
  sweep(columns, kLanes * std::max(2, static_cast<int>(std::sqrt(units_->count()) / 3)));
}

template <class Pack>
CONDEP_INLINE void CutSearch::sweep_stretch(int start, int end, int levels, double* arriving) {
  const std::size_t stride = stride_;
  const double* crossing = crossing_.data();
  double* worths = worths_.data();
  int* oldest = oldest_.data();
  std::fill_n(oldest, levels, start + 1);
  for (int t = start + 1; t <= end; t += kLanes) {
    if (t % kUnitsPerCheck == kUnitsPerCheck - 3 || units_->rows() > kUnitsPerCheck) {
      control_.check();
    }
    fill_worths<Pack>(*units_, entropy_, start, t, worths);
    double* fewer = totals_.data();
    for (int level = 1; level < levels; ++level, fewer += stride) {
      Pack best;
      best_extension<Pack>(fewer, worths, oldest[level], t, best);
      arriving[level] = best[kLanes - 1];
      const Pack total = crossing[level] + *pack_at<Pack>(worths + kLanes * start);
      raise_to(best, total);
      *pack_at<Pack>(fewer + stride + t) = best;
      if (level == 1 || end - t < kFewestUnitsLeftToPrune) continue;

      // Once a cut at s does no better here than having no cut to spare, a cut here beats it for
      // every later column.
      int s = oldest[level];
      while (s < t && fewer[s] + worths[kLanes * s + kLanes - 1] <= fewer[t + kLanes - 1]) ++s;
      oldest[level] = s;
    }
  }
}

void CutSearch::sweep(int columns, int stretch) {
  // information() adds the last column, and reset() has done the first.
  const int count = units_->count();
  const int levels = std::min(columns - 1, count);
  if (levels < 2) return;
  room_for(totals_, levels * stride_);
  room_for(worths_, kLanes * stride_);
  room_for(oldest_, levels);
  room_for(crossing_, levels);
  double* arriving = room_for(arriving_, static_cast<std::size_t>(count / stretch + 2) * levels);
  for (int level = 1; level < levels; ++level) totals_[level * stride_] = arriving[level] = 0;
  for (int start = 0; start < count; start += stretch) {
    cross_to(start, stretch, levels);
    arriving += levels;
    const int end = std::min(start + stretch, count);
    vectorized([=](auto build) CONDEP_KERNEL {
      sweep_stretch<typename decltype(build)::Pack>(start, end, levels, arriving);
    });
  }
}

void CutSearch::cross_to(int boundary, int stretch, int levels) {
  double* crossing = crossing_.data();
  std::fill_n(crossing, levels, kImpossible);
  const double* arriving = arriving_.data();
  for (int from = 0; from <= boundary; from += stretch, arriving += levels) {
    const double middle = worth(from, boundary);
    for (int level = 1; level < levels; ++level) {
      crossing[level] = std::max(crossing[level], arriving[level] + middle);
    }
  }
}

double CutSearch::information(int columns) const {
  const double* fewer = totals(columns - 1);
  const double* last = last_column_.data();
  using Half = SplitPack::Half;
  Half best = {last[0], last[0]};
  for (int s = 0; s < units_->count(); s += 2) {
    const Half total = Half{fewer[s], fewer[s + 1]} + Half{last[s], last[s + 1]};
    best = best > total ? best : total;
  }
  return (std::max<double>(best[0], best[1]) - last[0]) / units_->points();
}

double CutSearch::finest_information() const {
  double total = 0;
  for (int s = 0; s < units_->count(); ++s) total += worth(s, s + 1);
  return (total - last_column_[0]) / units_->points();
}

// With a price on each column in place of a limit on their number (Lagrange), one level is enough,
// and cuts are soon ruled out (Killick and others 2012).
void CutSearch::sweep_priced(double price) {
  const int count = units_->count();
  const std::size_t stride = count + kLanes;
  double* const all_totals = room_for(priced_, stride);
  double* const all_worths = room_for(worths_, kLanes * stride);
  vectorized([=](auto build) CONDEP_KERNEL {
    using Pack = typename decltype(build)::Pack;
    double* totals = all_totals;
    double* worths = all_worths;
    totals[0] = 0;
    for (int t = 1, oldest = 0; t <= count; t += kLanes) {
      if (t % kUnitsPerCheck == kUnitsPerCheck - 3) control_.check();
      // Tiles end at t, as in a sweep.
      const int first = oldest - oldest % kLanes;
      fill_worths<Pack>(*units_, entropy_, first, t, worths);
      *pack_at<Pack>(totals + t) = Pack{} + kImpossible;
      Pack best;
      best_extension<Pack>(totals, worths, first, t, best);
#pragma GCC unroll 4
      for (int lane = 0; lane < kLanes; ++lane) {
        const double total = totals[t + lane] = best[lane] - price;
        const Pack longer = total + *pack_at<Pack>(worths + kLanes * (t + lane));
        raise_to(best, longer);
      }
      const double latest = totals[t + kLanes - 1];
      while (oldest < t && totals[oldest] + worths[kLanes * oldest + kLanes - 1] <= latest)
        ++oldest;
    }
  });
}

double CutSearch::priced_information(int columns, double price) {
  sweep_priced(price);
  return (priced_[units_->count()] + price * columns - last_column_[0]) / units_->points();
}

const double* CutSearch::pay_for_columns(const Units& units, const EntropyTable& entropy,
                                         double price) {
  units_ = &units;
  entropy_ = entropy.at_zero();
  sweep_priced(price);
  return priced_totals();
}

int CutSearch::priced_columns(double price) const {
  int columns = 1;
  int end = units_->count();
  for (int s = end - 1; s > 0; --s) {
    if (priced_[s] + worth(s, end) - price >= priced_[end] - kSameTotal) ++columns, end = s;
  }
  return columns;
}

std::vector<int> CutSearch::best_cuts(int columns) const {
  std::vector<int> cuts;
  for (int end = units_->count(); columns > 1; --columns) {
    const double* fewer = totals(columns - 1);
    int cut = end;
    double best = fewer[end];
    for (int s = 1; s < end; ++s) {
      const double total = fewer[s] + worth(s, end);
      if (total > best + kSameTotal) best = total, cut = s;
    }
    if (cut < end) cuts.push_back(end = cut);
  }
  std::reverse(cuts.begin(), cuts.end());
  return cuts;
}

}  // namespace condep
