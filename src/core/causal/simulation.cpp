#include "core/causal/simulation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg/kernels.h"
#include "core/support/parallel.h"
#include "core/support/random.h"

namespace condep {
namespace {

// Each block has its own random stream, so this number is part of what a seed gives.
constexpr std::size_t kBlockRows = 1024;

}  // namespace

void simulate_linear(const std::vector<Edge>& edges, const double* coefficients,
                     const std::vector<double*>& columns, std::size_t rows, std::uint64_t seed,
                     Control& control) {
  const MixedGraph graph = MixedGraph::acyclic(static_cast<int>(columns.size()), edges, control);
  // A node must be complete before it is passed on to its children.
  const auto turn = [&](int edge) {
    return edges[edge].is_bidirected() ? -1 : graph.rank_of(edges[edge].to);
  };
  std::vector<int> order(edges.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return turn(a) < turn(b); });

  const std::size_t blocks = (rows + kBlockRows - 1) / kBlockRows;
  const int workers = control.workers(blocks, 30.0 * rows * columns.size());
  Progress progress(control, "Simulating", blocks);
  parallel_for(control, blocks, workers, [&](std::size_t block, int) {
    const std::size_t first = block * kBlockRows;
    const std::size_t count = std::min(kBlockRows, rows - first);
    RandomStream random(seed, block);
    const auto draw = [&](double* values) {
      control.check();
      random.normals(values, count);
    };
    for (double* column : columns) draw(column + first);

    std::vector<double> hidden(count);
    for (const int edge : order) {
      double* from = columns[edges[edge].from] + first;
      double* to = columns[edges[edge].to] + first;
      if (edges[edge].is_bidirected()) {
        const double loading = std::sqrt(std::abs(coefficients[edge]));
        draw(hidden.data());
        add_scaled(from, loading, hidden.data(), count);
        add_scaled(to, std::copysign(loading, coefficients[edge]), hidden.data(), count);
      } else {
        add_scaled(to, coefficients[edge], from, count);
      }
    }
    progress.advance();
  });
}

}  // namespace condep
