#include "core/moments/given.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/linalg/dense.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

// A column with a smaller share of its variance left has only rounding.
constexpr double kLeastShareLeft = 1e-10;

}  // namespace

void remove_groups(MatrixXd& values, Index variables, const std::vector<Grouping>& groupings,
                   const double* mass, Control& control) {
  const auto rows = static_cast<std::size_t>(values.rows());
  std::vector<int> determined;
  MatrixXd basis(values.rows(), values.cols() - variables);
  Index kept = variables;
  for (Index j = 0; j < values.cols(); ++j) {
    control.check();
    if (j < variables && groupings.empty()) continue;
    auto column = values.col(j).array();
    const ColumnSummary before = summarize_column(column.data(), rows, mass);
    if (before.sd == 0) continue;
    column = (column - before.mean) / before.sd;
    remove_group_means(column.data(), groupings, mass, control);
    if (j < variables) {
      const double left = summarize_column(column.data(), rows, mass).sd;
      if (left * left < kLeastShareLeft) determined.push_back(static_cast<int>(j));
      column = column * before.sd + before.mean;
      continue;
    }
    auto own = basis.col(kept - variables);
    own = times_root_mass(values.col(j), mass);
    for (Index k = 0; k < kept - variables; ++k) own -= own.dot(basis.col(k)) * basis.col(k);
    if (own.squaredNorm() < kLeastShareLeft * before.count) continue;
    own.normalize();
    values.col(kept++) = values.col(j);
  }
  if (!determined.empty()) throw Failure("determined", determined);
  values.conservativeResize(Eigen::NoChange, kept);
}

void spend_rows(double degrees, SampleMoments& moments) {
  if (degrees == 0) return;
  const double left = moments.n - degrees;
  if (left < 2) throw Failure("no_rows_left");
  moments.pair_n *= left / moments.n;
  moments.sparse_pair_n *= left / moments.n;
  moments.sd *= std::sqrt((moments.n - 1) / (left - 1));
  moments.spent += degrees;
  moments.n = left;
}

void condition_on_rest(Index variables, SampleMoments& moments, Control& control) {
  const Index given = moments.cor.rows() - variables;
  if (given == 0) return;
  spend_rows(static_cast<double>(given), moments);
  const std::optional<Inverse> inverse =
      invert(MatrixXd(moments.cor.bottomRightCorner(given, given)), control);
  if (!inverse) throw Failure("no_rows_left");
  const MatrixXd links = moments.cor.bottomLeftCorner(given, variables);
  moments.cor.conservativeResize(variables, variables);
  moments.cor -= symmetric_product(links, cross_product(inverse->matrix, links, control), control);
  std::vector<int> determined;
  for (int j = 0; j < variables; ++j) {
    if (!(moments.cor(j, j) > kLeastShareLeft)) determined.push_back(j);
  }
  if (!determined.empty()) throw Failure("determined", determined);

  moments.mean.conservativeResize(variables);
  moments.sd.conservativeResize(variables);
  moments.sd.array() *= moments.cor.diagonal().array().sqrt();
  scale_to_correlation(moments.cor);
  moments.columns.resize(variables);
  for (MatrixXd* sizes : {&moments.pair_n, &moments.sparse_pair_n}) {
    if (sizes->size() > 0) sizes->conservativeResize(variables, variables);
  }
  std::vector<int>& tailed = moments.long_tailed;
  tailed.erase(std::lower_bound(tailed.begin(), tailed.end(), variables), tailed.end());
}

}  // namespace condep
