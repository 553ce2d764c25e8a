#include "core/resample/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/linalg/dense.h"
#include "core/linalg/kernels.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// So many cells' sums stay in the cache while every permutation takes its share.
constexpr std::size_t kCellsAtOnce = 64;
// Identical pairs would leave a difference with no variance.
constexpr double kMostPairedCor = 0.999;
// A statistic within this of another is equal to it but for rounding.
constexpr double kTiedStatistic = 1e-9;

double square_of(double x) { return x * x; }

}  // namespace

Comparison::Comparison(const std::vector<GroupData>& groups, CorMethod method,
                       const std::vector<Pair>& edges, RandomStream& random, Control& control)
    : rows_(groups, method, random, control), design_(groups), at_{groups[0].table.columns.size()} {
  const auto size = static_cast<int>(at_.size);
  const UndirectedGraph graph(size, edges);
  for (int from = 0; from < size; ++from) {
    for (int to = from + 1; to < size; ++to) {
      if (graph.has_edge(from, to)) edges_.push_back(pairs_.size());
      pairs_.push_back({from, to});
    }
  }
  for (const GroupData& group : groups) spent_.push_back(group.spent);
  const MatrixXd sums = observed_sums(control);
  total_ = sums.rowwise().sum();
  sums.row(RowSums::kMass).maxCoeff(&largest_group_);
  std::vector<Contrasts> observed = contrasts_of(sums, true, control);
  if (observed.empty()) throw Failure("singular");
  statistics_ = statistics_of(observed, sums);
  overall_ = overall_of(statistics_);

  // The pooled model fills the holes, and where it is wrong a true difference spreads to the pairs
  // around it. So a single difference must show in the groups' own estimates too.
  use_own_estimates(observed, control);
  for (const Contrasts& group : observed) {
    const double* first = group.variances.data();
    noise_.push_back(std::accumulate(first, first + pairs_.size(), 0.0) /
                     (static_cast<double>(pairs_.size()) * group.inflation));
  }
  const std::vector<double> own = statistics_of(observed, sums);
  statistics_.pop_back();
  for (std::size_t k = 0; k < statistics_.size(); ++k) {
    statistics_[k] = std::min(statistics_[k], own[k]);
  }
  rising_.resize(statistics_.size());
  std::iota(rising_.begin(), rising_.end(), 0);
  const auto key = [&](std::size_t k) { return std::pair(k >= pairs_.size(), statistics_[k]); };
  std::stable_sort(rising_.begin(), rising_.end(),
                   [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
}

// With residuals a and b, a row adds a b + pcor (a^2 + b^2) / 2 to the error of their pcor.
void Comparison::describe_cell(std::size_t cell, double* sums, double* influences,
                               Control& control) const {
  std::fill_n(sums, at_.end(), 0.0);
  for (std::size_t k = design_.first_row[cell]; k < design_.first_row[cell + 1]; ++k) {
    if (k % kCellsAtOnce == 0) control.check();
    rows_.add(design_.group_of_cell[cell], design_.rows[k], sums, control);
  }
  const MatrixXd& covariance = rows_.covariance();
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const auto [i, j] = pairs_[k];
    influences[k] = sums[at_.product(i, j)] -
                    covariance(j, i) * (sums[at_.product(i, i)] + sums[at_.product(j, j)]) / 2;
  }
  double* of_nodes = influences + pairs_.size();
  std::fill_n(of_nodes, at_.size + 1, 0.0);
  for (const std::size_t k : edges_) {
    const auto [i, j] = pairs_[k];
    const double influence = covariance(j, i) > 0 ? -influences[k] : influences[k];
    of_nodes[i] += influence;
    of_nodes[j] += influence;
    of_nodes[at_.size] += influence;
  }
  std::transform(influences, influences + contrasts(), sums + at_.end(), square_of);
}

MatrixXd Comparison::observed_sums(Control& control) {
  const auto groups = static_cast<Index>(spent_.size());
  MatrixXd sums = MatrixXd::Zero(width(), groups);
  shared_units_.setZero(groups, groups);
  shared_influence_.assign(contrasts(), 0);
  std::vector<double> own(width());
  std::vector<double> influences(contrasts());
  std::vector<double> earlier;
  for (std::size_t unit = 0; unit < design_.units(); ++unit) {
    const std::size_t first = design_.first_cell[unit];
    earlier.assign(contrasts(), 0);
    for (std::size_t cell = first; cell < design_.first_cell[unit + 1]; ++cell) {
      const int group = design_.group_of_cell[cell];
      describe_cell(cell, own.data(), influences.data(), control);
      add_scaled(sums.col(group).data(), 1, own.data(), width());
      for (std::size_t other = first; other < cell; ++other) {
        ++shared_units_(design_.group_of_cell[other], group);
      }
      for (std::size_t k = 0; k < contrasts(); ++k) {
        shared_influence_[k] += earlier[k] * influences[k];
        earlier[k] += influences[k];
      }
    }
  }
  const double shared = std::max(shared_units_.sum(), 1.0);
  for (double& product : shared_influence_) product /= shared;
  return sums;
}

std::vector<MatrixXd> Comparison::permuted_sums(std::size_t count, RandomStream& random,
                                                Control& control) const {
  const std::size_t groups = spent_.size();
  std::vector<MatrixXd> sums(count, MatrixXd::Zero(width(), groups));
  std::vector<Dealer> dealers(count, Dealer(design_));
  MatrixXd block(width(), kCellsAtOnce + groups);
  const std::vector<double> ones(block.cols(), 1);
  std::vector<double> influences(contrasts());
  std::vector<std::vector<const double*>> members(groups);
  const std::vector<std::size_t>& first_cell = design_.first_cell;
  for (std::size_t first = 0, end = 0; first < design_.units(); first = end) {
    while (end < design_.units() && first_cell[end] - first_cell[first] < kCellsAtOnce) ++end;
    for (std::size_t cell = first_cell[first]; cell < first_cell[end]; ++cell) {
      describe_cell(cell, block.col(cell - first_cell[first]).data(), influences.data(), control);
    }
    for (std::size_t k = 0; k < count; ++k) {
      const double* cell = block.data();
      for (std::size_t unit = first; unit < end; ++unit) {
        for (const int group : dealers[k].deal(first_cell[unit + 1] - first_cell[unit], random)) {
          members[group].push_back(cell);
          cell += width();
        }
      }
      members[largest_group_].clear();
      for (std::size_t group = 0; group < groups; ++group) {
        add_combination(sums[k].col(group).data(), ones.data(), members[group].data(),
                        members[group].size(), width());
        members[group].clear();
      }
    }
  }
  for (MatrixXd& each : sums) each.col(largest_group_) = (total_ - each.rowwise().sum()).eval();
  return sums;
}

// Pairs are on Fisher's scale.
std::vector<double> Comparison::values_of(const MatrixXd& precision) const {
  std::vector<double> values(contrasts());
  for (std::size_t k = 0; k < pairs_.size(); ++k) {
    const auto [i, j] = pairs_[k];
    values[k] = -precision(j, i) / std::sqrt(precision(i, i) * precision(j, j));
  }
  for (const std::size_t k : edges_) {
    const auto [i, j] = pairs_[k];
    values[pairs_.size() + i] += std::abs(values[k]);
    values[pairs_.size() + j] += std::abs(values[k]);
    values.back() += rows_.covariance()(j, i) > 0 ? -values[k] : values[k];
  }
  for (std::size_t k = 0; k < pairs_.size(); ++k) values[k] = std::atanh(values[k]);
  return values;
}

std::vector<Comparison::Contrasts> Comparison::contrasts_of(const MatrixXd& sums, bool is_observed,
                                                            Control& control) const {
  const std::size_t size = at_.size;
  std::vector<Contrasts> groups;
  MatrixXd covariance(size, size);
  Eigen::VectorXd squares(size);
  for (Index group = 0; group < sums.cols(); ++group) {
    const double* own = sums.col(group).data();
    const double mass = own[RowSums::kMass];
    const double* totals = own + RowSums::residual(0);
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t i = 0; i <= j; ++i) {
        covariance(i, j) = covariance(j, i) =
            (own[at_.product(i, j)] - totals[i] * totals[j] / mass) / mass;
      }
    }
    const std::optional<Inverse> inverse = invert(covariance, control);
    if (!inverse) return {};
    const MatrixXd& weights = rows_.to_residuals();
    Contrasts& found = groups.emplace_back();
    found.values = values_of(
        symmetric_product(weights, cross_product(inverse->matrix, weights, control), control));

    // The influences are those of pooled residuals, which cost no rows and need not have a mean
    // square of 1 in this group.
    const double rows = mass * mass / own[RowSums::kSquaredMass];
    const double left = rows - static_cast<double>(size) - 1 - (is_observed ? spent_[group] : 0);
    found.inflation = rows / std::max(left, 1.0);
    const double scale = found.inflation / (mass * mass);
    for (std::size_t j = 0; j < size; ++j) squares[j] = own[at_.product(j, j)] / mass;
    const double typical = squares.mean();
    found.variances.assign(own + at_.end(), own + width());
    for (std::size_t k = 0; k < contrasts(); ++k) {
      double spread = typical * typical;
      if (k < pairs_.size()) {
        const auto [i, j] = pairs_[k];
        spread = squares[i] * squares[j] * square_of(1 - square_of(rows_.covariance()(j, i)));
      } else if (const std::size_t node = k - pairs_.size(); node < size) {
        spread = squares[node] * typical;
      }
      found.variances[k] = std::max(found.variances[k], 0.0) * scale / spread;
    }
  }
  return groups;
}

// A share s of the information makes the variance of a score s times, and of an estimate 1 / s
// times, that of complete rows.
void Comparison::use_own_estimates(std::vector<Contrasts>& groups, Control& control) const {
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const GroupScores& own = rows_.group(group);
    const std::optional<Inverse> inverse = invert(own.cor, control);
    if (!inverse) throw Failure("singular");
    groups[group].values = values_of(inverse->matrix);
    double* variance = groups[group].variances.data();
    for (const Pair& pair : pairs_) *variance++ /= square_of(own.information(pair.to, pair.from));
    for (Index j = 0; j < own.cor.cols(); ++j) {
      const double others = own.information.col(j).sum() - own.information(j, j);
      *variance++ /= square_of(others / static_cast<double>(at_.size - 1));
    }
  }
}

std::vector<double> Comparison::statistics_of(const std::vector<Contrasts>& groups,
                                              const MatrixXd& sums) const {
  std::vector<double> statistics(contrasts());
  const auto pairs_of_groups = static_cast<double>(groups.size() * (groups.size() - 1)) / 2;
  for (Index h = 1; h < sums.cols(); ++h) {
    for (Index g = 0; g < h; ++g) {
      const Contrasts& a = groups[g];
      const Contrasts& b = groups[h];
      for (std::size_t k = 0; k < contrasts(); ++k) {
        double variance = a.variances[k] + b.variances[k];
        const double squares = sums(at_.end() + k, g) * sums(at_.end() + k, h);
        if (shared_units_(g, h) > 0 && squares > 0) {
          const double cor = shared_units_(g, h) * shared_influence_[k] / std::sqrt(squares);
          variance -=
              2 * std::min(cor, kMostPairedCor) * std::sqrt(a.variances[k] * b.variances[k]);
        }
        if (!(variance > 0)) continue;
        statistics[k] += square_of(a.values[k] - b.values[k]) / variance / pairs_of_groups;
      }
    }
  }
  return statistics;
}

std::vector<double> Comparison::overall_of(const std::vector<double>& statistics) const {
  double sum = 0;
  for (const std::size_t k : edges_) sum += statistics[k];
  return {*std::max_element(statistics.data(), statistics.data() + pairs_.size()), sum,
          statistics.back()};
}

std::vector<double> Comparison::permute(std::size_t count, RandomStream& random,
                                        Control& control) const {
  const std::size_t tests = statistics_.size();
  std::vector<double> found(2 * tests);
  for (const MatrixXd& sums : permuted_sums(count, random, control)) {
    control.check();
    const std::vector<Contrasts> groups = contrasts_of(sums, false, control);
    if (groups.empty()) continue;
    const std::vector<double> statistics = statistics_of(groups, sums);
    double largest = 0;
    for (std::size_t rank = 0; rank < tests; ++rank) {
      const std::size_t k = rising_[rank];
      largest = std::max(rank == pairs_.size() ? 0 : largest, statistics[k]);
      found[k] += statistics[k] + kTiedStatistic >= statistics_[k];
      found[tests + k] += largest + kTiedStatistic >= statistics_[k];
    }
    for (const double value : overall_of(statistics)) found.push_back(value);
  }
  return found;
}

}  // namespace condep
