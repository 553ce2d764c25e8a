#include "core/gaussian/search/move_screen.h"

#include <algorithm>
#include <cmath>

#include "core/linalg/dense.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

// The fall in log det W from an edge that explains this share of a variance.
double gain(double share) { return -std::log1p(-std::min(share, 1 - kSingularVariance)); }

}  // namespace

MoveScreen::MoveScreen(const Sample& sample, const Score& score, Control& control)
    : sample_(sample), score_(score), control_(control), drop_costs_(sample.cor.rows()) {
  set_to_zero(unexplained_, sample.cor.rows(), control);
}

std::vector<Candidate> MoveScreen::candidates(const Estimate& estimate, double least_share) {
  const auto size = static_cast<std::size_t>(estimate.graph.size());
  diagonal_ = estimate.precision.diagonal();
  const int workers = control_.workers(size, static_cast<double>(size * size) * 4);
  std::vector<NodeRegression> regressions(workers);
  parallel_for(control_, size, workers, [&](std::size_t node, int worker) {
    regress_on_neighbours(estimate, static_cast<int>(node), regressions[worker]);
  });
  std::vector<std::vector<Candidate>> found(workers);
  parallel_for(control_, size, workers, [&](std::size_t node, int worker) {
    find_additions(estimate, static_cast<int>(node), least_share, found[worker]);
    find_drops(estimate, static_cast<int>(node), found[worker]);
  });
  for (int k = 1; k < workers; ++k)
    found[0].insert(found[0].end(), found[k].begin(), found[k].end());
  return std::move(found[0]);
}

void MoveScreen::regress_on_neighbours(const Estimate& estimate, int node,
                                       NodeRegression& regression) {
  const Eigen::MatrixXd& cor = estimate.cor;
  const std::vector<int>& neighbours = estimate.graph.neighbours(node);
  regression.solve(cor, neighbours, &cor(0, node));
  drop_costs_[node] = regression.drop_costs(control_);

  regression.unexplained(cor, neighbours, &unexplained_(0, node));
}

// With d = S - W for the pair, joining b to the regression of a explains a further share
// d^2 K[a, a] / unexplained[b, a] of its variance, and unexplained[b, a] >= 1 / K[b, b].
void MoveScreen::find_additions(const Estimate& estimate, int from, double least_share,
                                std::vector<Candidate>& found) const {
  const double price = score_.price(estimate.graph.edge_count() + 1);
  const double least_bound = price / (price + score_.most_rows()) / diagonal_[from];
  const double* sample = &sample_.cor(0, from);
  const double* fitted = &estimate.cor(0, from);
  for (int to = from + 1; to < estimate.graph.size(); ++to) {
    const double misfit = (sample[to] - fitted[to]) * (sample[to] - fitted[to]);
    if (misfit * diagonal_[to] <= least_bound) continue;
    const double rows = score_.rows({from, to});
    const double of_to = std::max(unexplained_(to, from), 1 / diagonal_[to]);
    const double of_from = std::max(unexplained_(from, to), 1 / diagonal_[from]);
    // Exact for two variables with the same neighbours, and for two that no path joins.
    const double guess = misfit / (of_to * of_from);
    if (rows * guess < least_share * price * (1 - guess)) continue;
    const double bound = misfit * std::min(diagonal_[from] / of_to, diagonal_[to] / of_from);
    // The gain is between x and x / (1 - x), which seldom leaves need for its logarithm.
    if (rows * bound <= price * (1 - bound)) continue;
    if ((rows * bound <= price && rows * gain(bound) <= price) || estimate.graph.has_edge(from, to))
      continue;
    const double statistic = rows * gain(guess);
    found.push_back({{{from, to}, true}, statistic, statistic - price});
  }
}

void MoveScreen::find_drops(const Estimate& estimate, int from,
                            std::vector<Candidate>& found) const {
  const std::vector<int>& neighbours = estimate.graph.neighbours(from);
  if (neighbours.empty()) return;
  const double price = score_.price(estimate.graph.edge_count());
  for (std::size_t k = 0; k < neighbours.size(); ++k) {
    const int to = neighbours[k];
    if (to < from) continue;
    const std::vector<int>& others = estimate.graph.neighbours(to);
    const auto back = std::lower_bound(others.begin(), others.end(), from) - others.begin();
    const double statistic =
        score_.rows({from, to}) * std::max(drop_costs_[from][k], drop_costs_[to][back]);
    if (statistic < price) found.push_back({{{from, to}, false}, statistic, price - statistic});
  }
}

}  // namespace condep
