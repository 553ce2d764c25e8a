#include "core/gaussian/fit/sparse_log_det.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/linalg/cholesky.h"
#include "core/linalg/kernels.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

// Eliminating a node by lists costs more than by a dense factor once it is joined to one in so many
// of the nodes that are left.
constexpr std::size_t kNodesPerNeighbour = 24;

constexpr std::size_t kColumnsPerTask = 16;

struct Entry {
  int node;
  double value;
};

/// A symmetric matrix as its diagonal and, for each row, its other entries in order.
struct SparseMatrix {
  explicit SparseMatrix(const Estimate& estimate)
      : diagonal(estimate.precision.diagonal()), rows(estimate.graph.size()) {
    for (int node = 0; node < estimate.graph.size(); ++node) {
      rows[node].reserve(estimate.graph.degree(node));
      for (const int other : estimate.graph.neighbours(node)) {
        rows[node].push_back({other, estimate.precision(other, node)});
      }
    }
  }

  /// Turns the other rows into the Schur complement of `node`.
  void eliminate(int node) {
    for (const auto& [other, link] : rows[node]) {
      const double factor = link / diagonal[node];
      diagonal[other] -= factor * link;
      merged.clear();
      auto own = rows[other].cbegin();
      const auto keep_those_below = [&, end = rows[other].cend()](int limit) {
        for (; own != end && own->node < limit; ++own) {
          if (own->node != node) merged.push_back(*own);
        }
        return own != end && own->node == limit;
      };
      for (const Entry& entry : rows[node]) {
        if (entry.node == other) continue;
        const double before = keep_those_below(entry.node) ? (own++)->value : 0;
        merged.push_back({entry.node, before - factor * entry.value});
      }
      keep_those_below(static_cast<int>(rows.size()));
      rows[other].swap(merged);
    }
  }

  Eigen::VectorXd diagonal;
  std::vector<std::vector<Entry>> rows;
  std::vector<Entry> merged;
};

// Eliminates the nodes with the fewest entries first, which fills in few others, and factors the
// rest as a dense matrix. Eigen's sparse factor is slow on that rest, and cannot be interrupted.
std::optional<double> log_det_of(SparseMatrix matrix, Control& control) {
  std::vector<int> left(matrix.rows.size());
  std::iota(left.begin(), left.end(), 0);
  double log_det = 0;
  for (std::size_t most = 1; most * kNodesPerNeighbour <= left.size(); ++most) {
    std::vector<int> kept;
    for (const int node : left) {
      if (matrix.rows[node].size() > most) {
        kept.push_back(node);
        continue;
      }
      if (!(matrix.diagonal[node] > 0)) return {};
      log_det += std::log(matrix.diagonal[node]);
      matrix.eliminate(node);
    }
    left.swap(kept);
    control.check();
  }

  const auto count = static_cast<int>(left.size());
  std::vector<int> position(matrix.rows.size());
  for (int k = 0; k < count; ++k) position[left[k]] = k;
  Eigen::MatrixXd rest = Eigen::MatrixXd::Zero(count, count);
  for (int k = 0; k < count; ++k) {
    rest(k, k) = matrix.diagonal[left[k]];
    for (const auto& [node, value] : matrix.rows[left[k]]) rest(position[node], k) = value;
  }
  Cholesky cholesky;
  if (!cholesky.factor(rest.data(), count, control)) return {};
  return log_det + cholesky.log_det();
}

/// Of E = W K - I.
struct ErrorSums {
  double trace = 0;
  double squares = 0;
};

ErrorSums error_sums(const Eigen::MatrixXd& cor, const SparseMatrix& precision, Control& control) {
  const std::size_t size = precision.rows.size();
  std::vector<ErrorSums> parts((size + kColumnsPerTask - 1) / kColumnsPerTask);
  const int workers = control.workers(parts.size(), 2 * static_cast<double>(cor.size()));
  parallel_for(control, parts.size(), workers, [&](std::size_t task, int) {
    Eigen::VectorXd error(size);
    std::vector<double> weights;
    std::vector<const double*> columns;
    const std::size_t first = task * kColumnsPerTask;
    for (std::size_t j = first; j < std::min(size, first + kColumnsPerTask); ++j) {
      weights.assign(1, precision.diagonal[j]);
      columns.assign(1, &cor(0, j));
      for (const auto& [node, value] : precision.rows[j]) {
        weights.push_back(value);
        columns.push_back(&cor(0, node));
      }
      error.setZero();
      add_combination(error.data(), weights.data(), columns.data(), columns.size(), size);
      parts[task].trace += error[j] -= 1;
      parts[task].squares += dot(error.data(), error.data(), size);
    }
  });
  ErrorSums sums;
  for (const ErrorSums& part : parts) {
    sums.trace += part.trace;
    sums.squares += part.squares;
  }
  return sums;
}

}  // namespace

// log det W = log det(I + E) - log det K. The eigenvalues e of E are real, and their squares sum to
// no more than its entries' do, s^2. Each log(1 + e) is below e by at most e^2 / (2 (1 - s)).
std::optional<BoundedLogDet> sparse_log_det(const Estimate& estimate, Control& control) {
  SparseMatrix precision(estimate);
  const ErrorSums sums = error_sums(estimate.cor, precision, control);
  if (!(sums.squares < 1)) return {};
  const std::optional<double> of_precision = log_det_of(std::move(precision), control);
  if (!of_precision) return {};
  const double error = sums.squares / (4 * (1 - std::sqrt(sums.squares)));
  return BoundedLogDet{sums.trace - error - *of_precision, error};
}

}  // namespace condep
