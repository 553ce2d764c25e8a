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

CONDEP_INLINE void raise_to(Pack& best, const Pack& value) { best = best > value ? best : value; }

// Fills worths[s] with w(s, t) to w(s, t + 3), for s from `start` to t + 3.
CONDEP_INLINE void fill_worths(const Units& units, const double* f, int start, int t,
                               double* worths) {
  const int end = t + kLanes;
  const auto for_row = [&](int row, const auto& use) CONDEP_KERNEL {
    const int* before = units.before(row);
    const double* f0 = f + before[t];
    const double* f1 = f + before[t + 1];
    const double* f2 = f + before[t + 2];
    const double* f3 = f + before[t + 3];
    for (int s = start; s < end - 1; ++s) {
      const std::ptrdiff_t back = -static_cast<std::ptrdiff_t>(before[s]);
      const Pack terms = {f0[back], f1[back], f2[back], f3[back]};
      use(worths + kLanes * s, terms);
    }
  };
  const int rows = units.rows();
  for_row(rows, [](double* worth, const Pack& terms) CONDEP_KERNEL { pack_at(worth) = -terms; });
  for (int row = 0; row < rows; ++row) {
    for_row(row, [](double* worth, const Pack& terms) CONDEP_KERNEL { pack_at(worth) += terms; });
  }
  // A column cannot end before it starts.
  pack_at(worths + kLanes * (t + 1)) += Pack{kImpossible, 0, 0, 0};
  pack_at(worths + kLanes * (t + 2)) += Pack{kImpossible, kImpossible, 0, 0};
  pack_at(worths + kLanes * (t + 3)) = Pack{kImpossible, kImpossible, kImpossible, 0};
}

// The most that totals[s] + worths[s] reaches for s from `first` to `last`, lane by lane.
CONDEP_INLINE void best_extension(const double* totals, const double* worths, int first, int last,
                                  Pack& best) {
  const auto at = [&](int s, Pack& sum)
                      CONDEP_KERNEL { sum = totals[s] + pack_at(worths + kLanes * s); };
  // Four maxima at once hide each other's latency. There are always four candidates or more, and
  // seeing one twice does no harm.
  Pack a, b, c, d, sum;
  at(last, a), at(last - 1, b), at(last - 2, c), at(last - 3, d);
  for (int s = first; s < last - 3; s += 4) {
    at(s, sum), raise_to(a, sum);
    at(s + 1, sum), raise_to(b, sum);
    at(s + 2, sum), raise_to(c, sum);
    at(s + 3, sum), raise_to(d, sum);
  }
  raise_to(a, b), raise_to(c, d), raise_to(a, c);
  best = a;
}

}  // namespace

void EntropyTable::cover(int most) {
  if (most <= most_) return;
  most_ = most;
  values_.assign(2 * static_cast<std::size_t>(most) + 1, 0);
  for (int i = 2; i <= most; ++i) values_[most + i] = i * std::log(i);
}

double CutSearch::worth(int from, int to) const {
  const auto term = [&](int row) {
    return entropy_[units_->before(row)[to] - units_->before(row)[from]];
  };
  double sum = -term(units_->rows());
  for (int row = 0; row < units_->rows(); ++row) sum += term(row);
  return sum;
}

void CutSearch::reset(const Units& units, const EntropyTable& entropy) {
  units_ = &units;
  const double* f = entropy_ = entropy.at_zero();
  stride_ = units.stride();
  double* first = room_for(totals_, stride_);
  double* last = room_for(last_column_, stride_);
  const int rows = units.rows();
  const int count = units.count();
  vectorized([=, &units]() CONDEP_KERNEL {
    for (int t = 0; t <= count; t += kLanes) {
      Pack left = {};
      Pack right = {};
      for (int row = rows; row >= 0; --row) {
        const int* i = units.before(row) + t;
        const double* rest = f + units.before(row)[count];
        left += Pack{f[i[0]], f[i[1]], f[i[2]], f[i[3]]};
        right += Pack{*(rest - i[0]), *(rest - i[1]), *(rest - i[2]), *(rest - i[3])};
        if (row == rows) left = -left, right = -right;
      }
      pack_at(first + t) = left;
      pack_at(last + t) = right;
    }
  });
}

void CutSearch::solve(int columns) { sweep(columns, units_->count()); }

// The units are taken in stretches, and a column that spans several is split free of charge at the
// first and the last boundary between stretches that it crosses. Then w is needed only within a
// stretch and between the starts of stretches. Short stretches cost less, but give away more.
void CutSearch::bound(int columns) {
  sweep(columns, kLanes * std::max(2, static_cast<int>(std::sqrt(units_->count()) / 6)));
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
  for (int start = 0; start < count; start += stretch) {
    cross_to(start, stretch, levels);
    arriving += levels;
    sweep_stretch(start, std::min(start + stretch, count), levels, arriving);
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

void CutSearch::sweep_stretch(int start, int end, int levels, double* arriving) {
  vectorized([&]() CONDEP_KERNEL {
    const std::size_t stride = stride_;
    const double* crossing = crossing_.data();
    double* worths = worths_.data();
    int* oldest = oldest_.data();
    std::fill_n(oldest, levels, start + 1);
    for (int t = start + 1; t <= end; t += kLanes) {
      if (t % kUnitsPerCheck == kUnitsPerCheck - 3) control_.check();
      const int last = t + kLanes - 1;
      fill_worths(*units_, entropy_, start, t, worths);
      double* fewer = totals_.data();
      for (int level = 1; level < levels; ++level, fewer += stride) {
        Pack best;
        best_extension(fewer, worths, oldest[level], last, best);
        arriving[level] = best[kLanes - 1];
        const Pack crossed = crossing[level] + pack_at(worths + kLanes * start);
        raise_to(best, crossed);
        pack_at(fewer + stride + t) = best;

        // Once a cut at s does no better here than having no cut to spare, a cut here beats it
        // for every later column.
        int s = oldest[level];
        while (s < t && fewer[s] + worths[kLanes * s + kLanes - 1] <= fewer[last]) ++s;
        oldest[level] = s;
      }
    }
  });
}

double CutSearch::information(int columns) const {
  const double* fewer = totals(columns - 1);
  const double* last = last_column_.data();
  const int count = units_->count();
  const double best = vectorized([=]() CONDEP_KERNEL {
    Pack most = {last[0], last[0], last[0], last[0]};
    int s = 0;
    for (; s + kLanes <= count; s += kLanes) {
      const Pack sum = pack_at(fewer + s) + pack_at(last + s);
      raise_to(most, sum);
    }
    double result = std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
    for (; s < count; ++s) result = std::max(result, fewer[s] + last[s]);
    return result;
  });
  return (best - last[0]) / units_->points();
}

double CutSearch::most_information() const {
  double sum = 0;
  for (int t = 0; t < units_->count(); ++t) sum += worth(t, t + 1);
  return (sum - last_column_[0]) / units_->points();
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
