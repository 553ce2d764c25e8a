#include "core/information/mic_cuts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/information/scratch.h"
#include "core/support/simd.h"

namespace condep {
namespace {

static_assert(Units::kPadding == kLanes - 1, "a pack may start at the last boundary");

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

// Totals this close are equal but for rounding, and the grid with fewer cuts is shown.
constexpr double kSameTotal = 1e-9;

// A sweep checks for an interrupt after this many units.
constexpr int kUnitsPerCheck = 512;

// Compilers take the maximum of a vector that is wider than the processor's one number at a time,
// with branches. So the sweep works on whole packs under AVX2, and elsewhere on their halves.
struct WholePack {
  static constexpr int kWidth = kLanes;
  typedef double Lanes __attribute__((vector_size(kWidth * sizeof(double))));
  typedef Lanes Unaligned __attribute__((aligned(sizeof(double)), may_alias));
  static CONDEP_INLINE void look_up(const double* const* tables, std::ptrdiff_t at, Lanes& found) {
    found = Lanes{tables[0][at], tables[1][at], tables[2][at], tables[3][at]};
  }
};

struct HalfPack {
  static constexpr int kWidth = kLanes / 2;
  typedef double Lanes __attribute__((vector_size(kWidth * sizeof(double))));
  typedef Lanes Unaligned __attribute__((aligned(sizeof(double)), may_alias));
  static CONDEP_INLINE void look_up(const double* const* tables, std::ptrdiff_t at, Lanes& found) {
    found = Lanes{tables[0][at], tables[1][at]};
  }
};

template <class Part>
CONDEP_INLINE const typename Part::Unaligned* lanes_at(const double* values) {
  return reinterpret_cast<const typename Part::Unaligned*>(values);
}

template <class Part>
CONDEP_INLINE typename Part::Unaligned* lanes_at(double* values) {
  return reinterpret_cast<typename Part::Unaligned*>(values);
}

template <class Part>
CONDEP_INLINE void raise_to(typename Part::Lanes& best, const typename Part::Lanes& value) {
  best = best > value ? best : value;
}

// Sets worths[kLanes * s + j] to w(s, t + j), for four s from `first` and a part's worth of j.
// Looking f up is most of the work of MIC; in such a tile, a lookup is little more than one load.
template <class Part>
CONDEP_INLINE void fill_tile(const Units& units, const double* f, int first, int t,
                             double* worths) {
  const std::ptrdiff_t stride = units.stride();
  const int* starts = units.before(first);
  const int* ends = units.before(t);
  typename Part::Lanes sums[kLanes];
  const auto add_row = [&](int row, bool is_total) CONDEP_KERNEL {
    const double* tables[Part::kWidth];
#pragma GCC unroll 4
    for (int j = 0; j < Part::kWidth; ++j) tables[j] = f - ends[row + j * stride];
#pragma GCC unroll 4
    for (int i = 0; i < kLanes; ++i) {
      typename Part::Lanes terms;
      Part::look_up(tables, starts[row + i * stride], terms);
      sums[i] = is_total ? -terms : sums[i] + terms;
    }
  };
  const int rows = units.rows();
  add_row(rows, true);
  for (int row = 0; row < rows; ++row) add_row(row, false);
#pragma GCC unroll 4
  for (int i = 0; i < kLanes; ++i) *lanes_at<Part>(worths + kLanes * (first + i)) = sums[i];
}

// Fills the pack of each s from `start` to t + 3 with w(s, t) to w(s, t + 3).
template <class Part>
CONDEP_INLINE void fill_worths(const Units& units, const double* f, int start, int t,
                               double* worths) {
  for (int lane = 0; lane < kLanes; lane += Part::kWidth) {
    for (int s = start; s < t; s += kLanes) fill_tile<Part>(units, f, s, t + lane, worths + lane);
  }
  // A column cannot end before it starts.
  *pack_at(worths + kLanes * (t + 1)) += Pack{kImpossible, 0, 0, 0};
  *pack_at(worths + kLanes * (t + 2)) += Pack{kImpossible, kImpossible, 0, 0};
  *pack_at(worths + kLanes * (t + 3)) = Pack{kImpossible, kImpossible, kImpossible, 0};
}

// The most that totals[s] + worths[kLanes * s] reaches for s from `first` to t + 3, lane by lane.
template <class Part>
CONDEP_INLINE void best_extension(const double* totals, const double* worths, std::ptrdiff_t first,
                                  std::ptrdiff_t t, typename Part::Lanes& best) {
  // Four maxima at once hide each other's latency. Seeing a candidate twice does no harm.
  typename Part::Lanes most[4];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) most[i] = typename Part::Lanes{} + kImpossible;
  const auto try_four = [&](std::ptrdiff_t s) CONDEP_KERNEL {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      const typename Part::Lanes total = totals[s + i] + *lanes_at<Part>(worths + kLanes * (s + i));
      raise_to<Part>(most[i], total);
    }
  };
  for (std::ptrdiff_t s = first; s < t; s += 4) try_four(s);
  try_four(t);
  raise_to<Part>(most[0], most[1]);
  raise_to<Part>(most[2], most[3]);
  raise_to<Part>(most[0], most[2]);
  best = most[0];
}

}  // namespace

void EntropyTable::cover(int most) {
  if (most <= most_) return;
  most_ = most;
  values_.assign(2 * static_cast<std::size_t>(most) + 1, 0);
  for (int i = 2; i <= most; ++i) values_[most + i] = values_[most - i] = i * std::log(i);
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
  vectorized([=]() CONDEP_KERNEL {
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
      *pack_at(first + t) = left;
      *pack_at(last + t) = right;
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

template <class Part>
CONDEP_INLINE void CutSearch::sweep_stretch(int start, int end, int levels, double* arriving) {
  const std::size_t stride = stride_;
  const double* crossing = crossing_.data();
  double* worths = worths_.data();
  int* oldest = oldest_.data();
  std::fill_n(oldest, levels, start + 1);
  for (int t = start + 1; t <= end; t += kLanes) {
    if (t % kUnitsPerCheck == kUnitsPerCheck - 3) control_.check();
    fill_worths<Part>(*units_, entropy_, start, t, worths);
    double* fewer = totals_.data();
    for (int level = 1; level < levels; ++level, fewer += stride) {
      for (int lane = 0; lane < kLanes; lane += Part::kWidth) {
        typename Part::Lanes best;
        best_extension<Part>(fewer, worths + lane, oldest[level], t, best);
        arriving[level] = best[Part::kWidth - 1];
        const typename Part::Lanes total =
            crossing[level] + *lanes_at<Part>(worths + kLanes * start + lane);
        raise_to<Part>(best, total);
        *lanes_at<Part>(fewer + stride + t + lane) = best;
      }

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
  const int levels = columns - 1;
  if (levels < 2) return;
  const int count = units_->count();
  room_for(totals_, levels * stride_);
  room_for(worths_, kLanes * stride_);
  room_for(oldest_, levels);
  room_for(crossing_, levels);
  double* arriving = room_for(arriving_, static_cast<std::size_t>(count / stretch + 2) * levels);
  for (int level = 1; level < levels; ++level) totals_[level * stride_] = arriving[level] = 0;
  static const bool avx2 = avx2_enabled();
  for (int start = 0; start < count; start += stretch) {
    cross_to(start, stretch, levels);
    arriving += levels;
    const int end = std::min(start + stretch, count);
    if (avx2) {
      vectorized([=]() CONDEP_KERNEL { sweep_stretch<WholePack>(start, end, levels, arriving); });
    } else {
      sweep_stretch<HalfPack>(start, end, levels, arriving);
    }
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
  HalfPack::Lanes best = {last[0], last[0]};
  for (int s = 0; s < units_->count(); s += HalfPack::kWidth) {
    const HalfPack::Lanes total = *lanes_at<HalfPack>(fewer + s) + *lanes_at<HalfPack>(last + s);
    raise_to<HalfPack>(best, total);
  }
  return (std::max<double>(best[0], best[1]) - last[0]) / units_->points();
}

double CutSearch::even_information(int columns) const {
  const int count = units_->count();
  const int width = (count + columns - 1) / columns;
  double total = 0;
  for (int s = 0; s < count; s += width) total += worth(s, std::min(s + width, count));
  return (total - last_column_[0]) / units_->points();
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
