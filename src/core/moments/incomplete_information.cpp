#include "core/moments/incomplete_information.h"

#include "core/linalg/dense.h"

namespace condep {

std::optional<Eigen::VectorXd> observed_information(const NormalModel& model,
                                                    const Expectation& expected, Control& control) {
  if (model.covariance.size() == 0) return {};
  const std::optional<Inverse> inverse = invert(model.covariance - expected.conditional, control);
  if (!inverse) return {};
  return model.precision.diagonal().cwiseQuotient(inverse->matrix.diagonal());
}

Eigen::MatrixXd effective_rows(const IncompleteRows& rows, const NormalModel& model,
                               const Expectation& expected, Control& control) {
  Eigen::MatrixXd pair_n = rows.joint_precision_shares(model, control);
  if (const auto information = observed_information(model, expected, control)) {
    // The mean over rows of the precision of what is observed is K - K C K.
    const Eigen::VectorXd lost = cross_product(expected.conditional, model.precision, control)
                                     .cwiseProduct(model.precision)
                                     .colwise()
                                     .sum();
    const Eigen::ArrayXd factor =
        information->array() / (1 - lost.array() / model.precision.diagonal().array());
    for (Eigen::Index j = 0; j < pair_n.cols(); ++j) pair_n.col(j).array() *= factor * factor[j];
  }
  return pair_n.cwiseMax(0).cwiseMin(rows.count());
}

}  // namespace condep
