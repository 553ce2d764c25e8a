#include "core/moments/polychoric.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/role_variance.h"
#include "core/support/distributions.h"
#include "core/support/parallel.h"

// Each correlation is sought as sin(angle), in which the likelihood is nearly quadratic.

namespace condep {
namespace {

using Column = LatentCorrelations::Column;
using PairFit = LatentCorrelations::Pair;

// A correlation of 0.99994.
constexpr double kLargestAngle = 1.56;
// Newton's error after a step this small is its square.
constexpr double kLastStep = 1e-5;
constexpr int kMostSteps = 100;
// Cell probabilities are differences, and below this they are rounding error.
constexpr double kSmallestCell = 1e-14;
constexpr double kInverseRootTwo = 0.70710678118654752440;
constexpr double kInverseRootTwoPi = 0.39894228040143267794;

double mass_of(const double* mass, std::size_t row) { return mass == nullptr ? 1 : mass[row]; }

double normal_density(double z) { return kInverseRootTwoPi * std::exp(-z * z / 2); }

/// The first two derivatives of a log-likelihood in the angle.
struct Derivatives {
  double slope = 0;
  double curvature = 0;

  /// Adds `count` observations, given the derivatives of their probability over the probability.
  void add(double count, double first, double second) {
    slope += count * first;
    curvature += count * (second - first * first);
  }
};

/// Newton's method from 0, within a bracket. It goes at most half way to the bracket's end, so that
/// it does not stray to where the probabilities underflow.
template <class Differentiate>
double best_angle(const Differentiate& differentiate) {
  double low = -kLargestAngle;
  double high = kLargestAngle;
  double angle = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const auto [slope, curvature] = differentiate(angle);
    if (slope == 0) break;
    (slope > 0 ? low : high) = angle;
    const double room = (high - low) / 2;
    const double move = curvature < 0 ? std::min(std::abs(slope / curvature), room) : room;
    angle += std::copysign(move, slope);
    if (move < kLastStep) break;
  }
  return angle;
}

Column ordinal_column(const double* values, std::size_t rows, const double* mass, double cases) {
  Column column;
  std::vector<double>& shares = column.levels.shares;
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(values[row])) continue;
    const auto level = static_cast<std::size_t>(values[row]);
    if (level >= shares.size()) shares.resize(level + 1);
    shares[level] += mass_of(mass, row);
  }
  const double observed = std::accumulate(shares.begin(), shares.end(), 0.0);
  double below = 0;
  for (double& share : shares) {
    if (below > 0) column.levels.cuts.push_back(normal_quantile(below / observed));
    below += share;
    share /= observed;
  }
  // The mean of a normal variable within a level is the fall in its density over the level's share.
  const std::vector<double>& cuts = column.levels.cuts;
  for (std::size_t level = 0; level < shares.size(); ++level) {
    const double fall = (level > 0 ? normal_density(cuts[level - 1]) : 0) -
                        (level < cuts.size() ? normal_density(cuts[level]) : 0);
    column.reliability += fall * fall / shares[level] * observed / cases;
  }
  column.codes.resize(rows);
  std::transform(values, values + rows, column.codes.begin(), [&](double value) {
    return static_cast<int>(std::isnan(value) ? static_cast<double>(shares.size()) : value);
  });
  return column;
}

Column continuous_column(const double* values, std::size_t rows, const ColumnSummary& summary,
                         double cases) {
  const double sd = summary.sd * std::sqrt((summary.count - 1) / summary.count);
  Column column;
  column.reliability = std::min(summary.count / cases, 1.0);
  column.z.resize(rows);
  std::transform(values, values + rows, column.z.begin(),
                 [&](double value) { return (value - summary.mean) / sd; });
  return column;
}

/// Whether a table has no concordant or no discordant pair of observations. Its likelihood then
/// keeps rising all the way to a correlation of -1 or 1.
bool is_monotone(const std::vector<double>& counts, std::size_t height) {
  bool concordant = false;
  bool discordant = false;
  std::size_t lowest = height;  // among the rows used by earlier columns
  std::size_t highest = 0;
  for (std::size_t first = 0; first < counts.size(); first += height) {
    const std::size_t lowest_before = lowest;
    const std::size_t highest_before = highest;
    for (std::size_t row = 0; row < height; ++row) {
      if (counts[first + row] == 0) continue;
      concordant = concordant || row > lowest_before;
      discordant = discordant || row < highest_before;
      lowest = std::min(lowest, row);
      highest = std::max(highest, row);
    }
  }
  return !concordant || !discordant;
}

PairFit polychoric(const Column& a, const Column& b, const double* mass) {
  const std::size_t height = a.levels.shares.size();
  const std::size_t width = b.levels.shares.size();
  const auto with_missing = [=](std::size_t cell) { return cell + cell / height; };
  std::vector<double> tally((height + 1) * (width + 1));
  for (std::size_t row = 0; row < a.codes.size(); ++row) {
    tally[a.codes[row] + b.codes[row] * (height + 1)] += mass_of(mass, row);
  }
  std::vector<double> counts(height * width);
  for (std::size_t cell = 0; cell < counts.size(); ++cell) counts[cell] = tally[with_missing(cell)];

  const bool monotone = is_monotone(counts, height);
  BivariateCells cells(a.levels, b.levels);
  const auto probability = [&](std::size_t cell) {
    return std::max(cells.probabilities()[cell], kSmallestCell);
  };
  const double angle = best_angle([&](double at) {
    cells.move_to(at);
    Derivatives sum;
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      sum.add(counts[cell], cells.slopes()[cell] / probability(cell),
              cells.curvatures()[cell] / probability(cell));
    }
    // A uniform prior on the correlation, which is cos(angle) here, keeps the estimate inside.
    if (monotone) sum.add(1, -std::tan(at), -1);
    return sum;
  });

  PairFit pair{std::sin(angle), std::accumulate(counts.begin(), counts.end(), 0.0),
               std::vector<double>(tally.size())};
  double information = 0;
  double squares = 0;
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    const double score = cells.slopes()[cell] / probability(cell);
    pair.cell_influence[with_missing(cell)] = score;
    information += pair.rows * score * cells.slopes()[cell];
    squares += counts[cell] * score * score;
  }
  // The variance comes from the expected information: rare cells, which carry much of it, are
  // often empty in the sample.
  const double scale = squares > 0 ? std::cos(angle) / std::sqrt(information * squares) : 0;
  for (double& influence : pair.cell_influence) influence *= scale;
  return pair;
}

/// The probability of a level given the other column's z-score.
class PolyserialModel {
 public:
  PolyserialModel(const Levels& levels, double angle)
      : cuts_(levels.cuts), secant_(1 / std::cos(angle)), tangent_(std::tan(angle)) {}

  /// Adds the row to `sum`, unless it lacks a value.
  void add(std::size_t level, double z, Derivatives& sum) const {
    if (level > cuts_.size() || std::isnan(z)) return;
    const Bound low = level > 0 ? bound(cuts_[level - 1], z) : Bound{-kFar};
    const Bound high = level < cuts_.size() ? bound(cuts_[level], z) : Bound{kFar};
    const Bound& nearer = std::abs(low.u) < std::abs(high.u) ? low : high;
    if (low.u > kUnderflow || high.u < -kUnderflow) {
      // Out here the log probability is -u^2 / 2.
      sum.slope -= nearer.u * nearer.first;
      sum.curvature -= nearer.first * nearer.first + nearer.u * nearer.second;
      return;
    }
    // Subtracting the two small tails loses no digits.
    const double probability =
        low.u + high.u > 0 ? tail(low.u) - tail(high.u) : tail(-high.u) - tail(-low.u);
    const double at_low = density(low.u) / probability;
    const double at_high = density(high.u) / probability;
    sum.add(1, at_high * high.first - at_low * low.first,
            at_high * (high.second - high.u * high.first * high.first) -
                at_low * (low.second - low.u * low.first * low.first));
  }

 private:
  static constexpr double kFar = 1e100;
  static constexpr double kUnderflow = 30;

  /// A threshold in conditional standard deviations, and its derivatives in the angle.
  struct Bound {
    double u;
    double first = 0;
    double second = 0;
  };

  Bound bound(double cut, double z) const {
    const double first = secant_ * (cut * tangent_ - z * secant_);
    return {cut * secant_ - z * tangent_, first, 2 * tangent_ * first + cut * secant_};
  }
  static double tail(double u) { return u == kFar ? 0 : std::erfc(u * kInverseRootTwo) / 2; }
  static double density(double u) { return std::abs(u) == kFar ? 0 : normal_density(u); }

  const std::vector<double>& cuts_;
  double secant_;
  double tangent_;
};

double polyserial_score(const PolyserialModel& model, int level, double z) {
  Derivatives row;
  model.add(level, z, row);
  return row.slope;
}

PairFit polyserial(const Column& ordinal, const Column& continuous, const double* mass,
                   Control& control) {
  const std::vector<int>& codes = ordinal.codes;
  const std::vector<double>& z = continuous.z;
  double information = 0;
  const double angle = best_angle([&](double at) {
    control.check();
    const PolyserialModel model(ordinal.levels, at);
    Derivatives sum;
    information = 0;
    for (std::size_t row = 0; row < z.size(); ++row) {
      Derivatives own;
      model.add(codes[row], z[row], own);
      sum.slope += mass_of(mass, row) * own.slope;
      sum.curvature += mass_of(mass, row) * own.curvature;
      information += mass_of(mass, row) * own.slope * own.slope;
    }
    return sum;
  });
  PairFit pair{std::sin(angle), 0, {}, information > 0 ? std::cos(angle) / information : 0};
  const auto missing = static_cast<int>(ordinal.levels.shares.size());
  for (std::size_t row = 0; row < z.size(); ++row) {
    pair.rows += codes[row] != missing && !std::isnan(z[row]) ? mass_of(mass, row) : 0;
  }
  return pair;
}

PairFit pairwise_pearson(const Column& a, const Column& b, const double* mass) {
  PairFit pair;
  double products = 0;
  double squares_a = 0;
  double squares_b = 0;
  for (std::size_t row = 0; row < a.z.size(); ++row) {
    if (std::isnan(a.z[row] + b.z[row])) continue;
    const double cases = mass_of(mass, row);
    pair.rows += cases;
    products += cases * a.z[row] * b.z[row];
    squares_a += cases * a.z[row] * a.z[row];
    squares_b += cases * b.z[row] * b.z[row];
  }
  if (pair.rows < 2 || squares_a * squares_b == 0) return pair;
  pair.cor = products / std::sqrt(squares_a * squares_b);
  pair.influence_scale = 1 / pair.rows;
  return pair;
}

PairFit estimate_pair(const Column& a, const Column& b, const double* mass, Control& control) {
  if (a.ordinal()) return b.ordinal() ? polychoric(a, b, mass) : polyserial(a, b, mass, control);
  return b.ordinal() ? polyserial(b, a, mass, control) : pairwise_pearson(a, b, mass);
}

}  // namespace

LatentCorrelations::LatentCorrelations(const Table& table,
                                       const std::vector<ColumnSummary>& summaries,
                                       const double* mass, Control& control)
    : rows_(table.rows), mass_(mass) {
  const double cases = RoleVariance(table.roles, table.rows).cases();
  const std::size_t size = summaries.size();
  for (std::size_t j = 0; j < size; ++j) {
    columns_.push_back(table.kinds[j] == ColumnKind::kOrdered
                           ? ordinal_column(table.columns[j], table.rows, mass, cases)
                           : continuous_column(table.columns[j], table.rows, summaries[j], cases));
  }
  pairs_.resize(size * (size - 1) / 2);
  Progress progress(control, "Polychoric correlations", static_cast<double>(pairs_.size()));
  const double work = static_cast<double>(pairs_.size()) * (5000 + 2.0 * table.rows);
  parallel_for(control, size, control.workers(size, work), [&](std::size_t task, int) {
    const std::size_t j = size - 1 - task;
    for (std::size_t i = 0; i < j; ++i) {
      pairs_[j * (j - 1) / 2 + i] = estimate_pair(columns_[i], columns_[j], mass, control);
      progress.advance();
    }
  });
}

Eigen::MatrixXd LatentCorrelations::cor() const {
  Eigen::MatrixXd cor = Eigen::MatrixXd::Identity(columns_.size(), columns_.size());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) cor(i, j) = cor(j, i) = pair(i, j).cor;
  }
  return cor;
}

void LatentCorrelations::influence(std::size_t i, std::size_t j, std::size_t first,
                                   std::size_t count, double* out) const {
  const Column& a = columns_[i];
  const Column& b = columns_[j];
  const Pair& estimate = pair(i, j);
  const std::size_t end = first + count;
  if (a.ordinal() && b.ordinal()) {
    const std::size_t stride = a.levels.shares.size() + 1;
    for (std::size_t row = first; row < end; ++row) {
      *out++ = estimate.cell_influence[a.codes[row] + b.codes[row] * stride];
    }
  } else if (a.ordinal() || b.ordinal()) {
    const Column& ordinal = a.ordinal() ? a : b;
    const Column& continuous = a.ordinal() ? b : a;
    const PolyserialModel model(ordinal.levels, std::asin(estimate.cor));
    for (std::size_t row = first; row < end; ++row) {
      *out++ =
          estimate.influence_scale * polyserial_score(model, ordinal.codes[row], continuous.z[row]);
    }
  } else {
    for (std::size_t row = first; row < end; ++row) {
      const double x = a.z[row];
      const double y = b.z[row];
      const double score = x * y - estimate.cor * (x * x + y * y) / 2;
      *out++ = std::isnan(score) ? 0 : estimate.influence_scale * score;
    }
  }
  for (std::size_t row = end; mass_ != nullptr && row-- > first;) *--out *= std::sqrt(mass_[row]);
}

}  // namespace condep
