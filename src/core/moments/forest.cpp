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

std::vector<Pair> spanning_forest(int size, double least,
                                  const std::function<Eigen::ArrayXd(int node)>& weigh,
                                  Control& control) {
  struct Offer {
    Pair link;
    double weight;
  };
  std::vector<Offer> pending(size);
  for (int node = 0; node < size; ++node) pending[node] = {{-1, node}, least};
  std::vector<Pair> links;
  for (std::ptrdiff_t best = 0; !pending.empty();) {
    control.check();
    const int parent = links.emplace_back(pending[best].link).to;
    pending.erase(pending.begin() + best);
    const Eigen::ArrayXd weights = weigh(parent);
    double most = least;
    best = 0;
    for (Offer& offer : pending) {
      const int node = offer.link.to;
      if (weights[node] > offer.weight) offer = {{parent, node}, weights[node]};
      if (offer.weight > most) most = offer.weight, best = &offer - pending.data();
    }
  }
  return links;
}

Forest strongest_forest(const Eigen::MatrixXd& scores, const double* mass, Control& control) {
  const int size = static_cast<int>(scores.cols());
  const Eigen::MatrixXd observed = scores.array().isFinite().cast<double>();
  const Eigen::MatrixXd filled = times_root_mass(scores.array().isFinite().select(scores, 0), mass);
  const Eigen::MatrixXd together = gram(times_root_mass(observed, mass), control);
  const Eigen::MatrixXd products = gram(filled, control);
  const Eigen::MatrixXd squares = cross_product(filled.cwiseAbs2(), observed, control);

  const Eigen::ArrayXXd scale = (squares.array() * squares.transpose().array()).sqrt();
  const Eigen::ArrayXXd cor = (scale > 0).select(
      (products.array() / scale).max(-kLargestCorrelation).min(kLargestCorrelation), 0);
  const auto statistics = [&](int node) -> Eigen::ArrayXd {
    return (2 - together.col(node).array()) * (1 - cor.col(node).square()).log();
  };
  // The largest of a node's p statistics with unrelated nodes is about 2 log p.
  Forest forest;
  for (const auto [parent, node] : spanning_forest(size, 2 * std::log(size), statistics, control)) {
    forest.links.push_back({node, parent, parent < 0 ? 0 : cor(node, parent)});
  }
  return forest;
}

}  // namespace condep
