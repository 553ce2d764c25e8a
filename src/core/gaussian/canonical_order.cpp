#include "core/gaussian/canonical_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/linalg/dense.h"

namespace condep {
namespace {

// Sums that are closer than this differ by rounding, and keep the order of the columns.
constexpr double kKeyResolution = 1e-9;

void gather(const Eigen::MatrixXd& square, const std::vector<int>& source, Eigen::MatrixXd& result,
            Control& control) {
  result.resize(square.rows(), square.cols());
  for_each_column(square, control, [&](Eigen::Index j) {
    const double* column = &square(0, source[j]);
    std::transform(source.begin(), source.end(), &result(0, j), [=](int i) { return column[i]; });
  });
}

UndirectedGraph relabelled(const UndirectedGraph& graph, const std::vector<int>& label) {
  std::vector<Pair> edges = graph.edges();
  for (Pair& edge : edges) edge = {label[edge.from], label[edge.to]};
  return {graph.size(), edges};
}

}  // namespace

// With a whole power, the sums of a matrix that was rounded for print would often tie by chance.
CanonicalOrder::CanonicalOrder(const Eigen::MatrixXd& cor, Control& control)
    : column_at_(cor.cols()), place_of_(cor.cols()) {
  std::vector<double> keys(cor.cols());
  for_each_column(cor, control, [&](Eigen::Index j) {
    const auto sizes = cor.col(j).array().abs();
    keys[j] = std::round((sizes * sizes.sqrt()).sum() / kKeyResolution);
  });
  std::iota(column_at_.begin(), column_at_.end(), 0);
  std::stable_sort(column_at_.begin(), column_at_.end(),
                   [&](int a, int b) { return keys[a] > keys[b]; });
  for (int place = 0; place < cor.cols(); ++place) place_of_[column_at_[place]] = place;
}

Eigen::MatrixXd CanonicalOrder::apply(const Eigen::MatrixXd& square, Control& control) const {
  Eigen::MatrixXd result;
  gather(square, column_at_, result, control);
  return result;
}

UndirectedGraph CanonicalOrder::apply(const UndirectedGraph& graph) const {
  return relabelled(graph, place_of_);
}

void CanonicalOrder::undo(const Eigen::MatrixXd& square, Eigen::MatrixXd& result,
                          Control& control) const {
  gather(square, place_of_, result, control);
}

UndirectedGraph CanonicalOrder::undo(const UndirectedGraph& graph) const {
  return relabelled(graph, column_at_);
}

Pair CanonicalOrder::undo(Pair pair) const {
  const auto [from, to] = std::minmax(column_at_[pair.from], column_at_[pair.to]);
  return {from, to};
}

}  // namespace condep
