#include "core/information/entropy/lattice_copies.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>

namespace condep {
namespace {

// Few values may be levels. With few rows or occupied cells for each value, the repeats may as
// well lie on a curve.
constexpr int kFewestValues = 15;
constexpr int kFewestRowsPerValue = 22;
constexpr int kFewestCellsPerValue = 9;

// On an emptier lattice few rows tie by chance, and CopyFilter finds the copies.
constexpr double kMostCellsPerRow = 30;

// Only neighbours with this few rows between them vote, so that no heap or ridge decides.
constexpr int kMostVotingRows = 8;

// The votes must show this many times the variance of chance, by this many standard errors.
constexpr double kLeastDispersion = 1.5;
constexpr double kLeastErrors = 4.5;

// Copies are spread over all cells, so the votes show this share of the excess variance, as far as
// so few rows can. A curve through a cloud of points has its excess in a few large cells.
constexpr double kLeastVotedShare = 0.55;
constexpr double kMostVoted = 3.5;

// In an area, unlike along a curve, cells this far apart are occupied together nearly as often as
// neighbours are: by these shares in all, and in the worst direction.
constexpr int kFarStep = 3;
constexpr double kLeastFarShare = 0.7;
constexpr double kLeastWorstShare = 0.15;

// A margin has few counts, so its variance agrees with the cells' only within this factor. Heaped
// values have far rougher margins, and curves far smoother ones.
constexpr double kMarginTolerance = 4;

// Counts along a measured scale rise and fall: they vary this much more in all than between
// neighbours. Those of codes for categories do not, and any table of codes is possible.
constexpr double kLeastTrend = 4;

// A table that is rougher than this is taken as it is.
constexpr double kMostCopies = 10;

struct Step {
  int x;
  int y;
};

constexpr Step kAxes[] = {{1, 0}, {0, 1}};
constexpr Step kDirections[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};

struct Lattice {
  const int* counts;
  int width;
  int height;

  // Calls visit(cell, offset) for each cell that has another `times` steps further on.
  template <class Visit>
  void for_each(Step step, int times, const Visit& visit) const {
    const std::ptrdiff_t offset = step.x + static_cast<std::ptrdiff_t>(step.y) * width;
    const int end = width - std::max(times * step.x, 0);
    for (std::ptrdiff_t y = 0; y + times * step.y < height; ++y) {
      for (int x = std::max(-times * step.x, 0); x < end; ++x)
        visit(counts + y * width + x, offset);
    }
  }
};

// By chance, m rows fall into two neighbouring cells as m tosses of a coin, so (a - b)^2 / m has
// mean 1 and a variance below 2. Returns its mean, or 1 if that may be chance.
double neighbour_dispersion(const Lattice& lattice, Step step) {
  int pairs[kMostVotingRows + 2] = {};
  double squares[kMostVotingRows + 2] = {};
  lattice.for_each(step, 1, [&](const int* cell, std::ptrdiff_t next) {
    const int rows = std::min(cell[0] + cell[next], kMostVotingRows + 1);
    const double difference = cell[0] - cell[next];
    ++pairs[rows];
    squares[rows] += difference * difference;
  });
  double votes = 0;
  double sum = 0;
  for (int rows = 2; rows <= kMostVotingRows; ++rows) {
    votes += pairs[rows];
    sum += squares[rows] / rows;
  }
  return sum - votes > kLeastErrors * std::sqrt(2 * votes) ? sum / votes : 1;
}

bool fills_an_area(const Lattice& lattice) {
  const auto both_occupied = [&](Step step, int times) {
    double pairs = 0;
    lattice.for_each(step, times, [&](const int* cell, std::ptrdiff_t next) {
      pairs += cell[0] > 0 && cell[times * next] > 0;
    });
    return pairs;
  };
  double near = 0;
  double far = 0;
  double worst = HUGE_VAL;
  for (const Step step : kDirections) {
    near += both_occupied(step, 1);
    const double pairs = both_occupied(step, kFarStep);
    far += pairs;
    worst = std::min(worst, pairs);
  }
  return far >= kLeastFarShare * near && worst > kLeastWorstShare * near / std::size(kDirections);
}

// The variance of counts over their mean. Second differences leave out any smooth trend.
class Dispersion {
 public:
  void add(double before, double count, double after) {
    const double bend = before - 2 * count + after;
    squares_ += bend * bend;
    by_chance_ += before + 4 * count + after;
  }
  double ratio() const { return squares_ / by_chance_; }

 private:
  double squares_ = 0;
  double by_chance_ = 0;
};

bool margin_agrees(const RankedColumn& column, double factor) {
  const double mean = static_cast<double>(column.rows()) / column.groups();
  Dispersion local;
  double overall = 0;
  for (int g = 0; g < column.groups(); ++g) {
    overall += std::pow(column.group_size(g) - mean, 2) / column.rows();
    if (g >= 2) local.add(column.group_size(g - 2), column.group_size(g - 1), column.group_size(g));
  }
  return overall > kLeastTrend * local.ratio() && local.ratio() < kMarginTolerance * factor &&
         factor < kMarginTolerance * local.ratio();
}

// How many times over the rows are there; 1 without clear signs of copies.
double copy_factor(const Lattice& lattice, const RankedColumn& x, const RankedColumn& y) {
  double voted = HUGE_VAL;
  for (const Step step : kAxes) {
    voted = std::min(voted, neighbour_dispersion(lattice, step));
    if (voted < kLeastDispersion) return 1;
  }
  Dispersion cells;
  for (const Step step : kAxes) {
    lattice.for_each(step, 2, [&](const int* cell, std::ptrdiff_t next) {
      cells.add(cell[0], cell[next], cell[2 * next]);
    });
  }
  const double factor = cells.ratio();
  const bool is_spread = voted - 1 > kLeastVotedShare * (std::min(factor, kMostVoted) - 1);
  const bool copied = is_spread && factor > kLeastDispersion && factor < kMostCopies &&
                      margin_agrees(x, factor) && margin_agrees(y, factor) &&
                      fills_an_area(lattice);
  return copied ? factor : 1;
}

}  // namespace

const RankedColumns& LatticeCopyFilter::apply(const RankedColumns& columns) {
  const RankedColumn& x = *columns.front();
  const RankedColumn& y = *columns.back();
  const int rows = x.rows();
  const std::size_t width = x.groups();
  const std::size_t cells = width * y.groups();
  const int values = std::max(x.groups(), y.groups());
  if (columns.size() != 2 || x.category || y.category || rows < kFewestRowsPerValue * values ||
      std::min(x.groups(), y.groups()) < kFewestValues || cells > kMostCellsPerRow * rows) {
    return columns;
  }
  counts_.assign(cells, 0);
  const auto count_at = [&](int row) -> int& {
    return counts_[x.group[row] + width * y.group[row]];
  };
  int occupied = 0;
  for (int row = 0; row < rows; ++row) occupied += count_at(row)++ == 0;
  if (occupied < kFewestCellsPerValue * values) return columns;
  const double factor = copy_factor({counts_.data(), x.groups(), y.groups()}, x, y);
  if (factor == 1) return columns;

  for (int& count : counts_) count = std::max(static_cast<int>(std::lround(count / factor)), 1);
  keep_.resize(rows);
  for (int row = 0; row < rows; ++row) keep_[row] = static_cast<char>(count_at(row)-- > 0);
  return subset_.select(columns, keep_);
}

}  // namespace condep
