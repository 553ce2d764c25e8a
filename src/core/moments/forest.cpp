#include "core/moments/forest.h"

#include <algorithm>
#include <cmath>

#include "core/data/columns.h"
#include "core/linalg/dense.h"

namespace condep {
namespace {

// Keeps the model invertible when two columns are copies of each other.
constexpr double kLargestCorrelation = 0.9999;

}  // namespace

Eigen::MatrixXd Forest::correlation() const {
  Eigen::MatrixXd cor = Eigen::MatrixXd::Zero(links.size(), links.size());
  for (const Link& link : links) {
    if (link.parent >= 0) {
      cor.col(link.node) = link.cor * cor.col(link.parent);
      cor.row(link.node) = cor.col(link.node).transpose().eval();
    }
    cor(link.node, link.node) = 1;
  }
  return cor;
}

Eigen::MatrixXd Forest::precision() const {
  Eigen::MatrixXd precision = Eigen::MatrixXd::Identity(links.size(), links.size());
  for (const auto& [node, parent, cor] : links) {
    if (parent < 0) continue;
    const double slope = cor / (1 - cor * cor);
    precision(node, parent) = precision(parent, node) = -slope;
    precision(node, node) += cor * slope;
    precision(parent, parent) += cor * slope;
  }
  return precision;
}

Forest strongest_forest(const Eigen::MatrixXd& scores, const double* mass, Control& control) {
  const int size = static_cast<int>(scores.cols());
  const Eigen::MatrixXd observed = scores.array().isFinite().cast<double>();
  const Eigen::MatrixXd filled = times_root_mass(scores.array().isFinite().select(scores, 0), mass);
  const Eigen::MatrixXd together = gram(times_root_mass(observed, mass), control);
  const Eigen::MatrixXd products = gram(filled, control);
  const Eigen::MatrixXd squares = cross_product(filled.cwiseAbs2(), observed, control);

  // Prim's algorithm on the likelihood-ratio statistics. The largest of a node's p statistics with
  // unrelated nodes is about 2 log p; a node with no stronger link becomes a root.
  const double noise = 2 * std::log(size);
  std::vector<Forest::Link> pending;
  pending.reserve(size);
  for (int node = 0; node < size; ++node) pending.push_back({node, -1, 0});
  std::vector<double> evidence(size, noise);
  Forest forest;
  while (!pending.empty()) {
    control.check();
    const auto best = std::max_element(pending.begin(), pending.end(), [&](auto& a, auto& b) {
      return evidence[a.node] < evidence[b.node];
    });
    const int parent = best->node;
    forest.links.push_back(*best);
    pending.erase(best);
    for (Forest::Link& link : pending) {
      const int node = link.node;
      const double scale = std::sqrt(squares(node, parent) * squares(parent, node));
      if (scale == 0) continue;
      const double cor =
          std::clamp(products(node, parent) / scale, -kLargestCorrelation, kLargestCorrelation);
      const double statistic = -(together(node, parent) - 2) * std::log1p(-cor * cor);
      if (statistic > evidence[node]) {
        evidence[node] = statistic;
        link = {node, parent, cor};
      }
    }
  }
  return forest;
}

}  // namespace condep
