#include "core/series/joint_choice.h"

namespace condep {

JointChoice choose_jointly(const RegressionSystem& system, StepwiseScore score, Control& control) {
  const Eigen::Index count = system.products.rows();
  const Eigen::Index outcomes = system.products.cols();
  const auto flat = [](const Eigen::MatrixXd& matrix) {
    return Eigen::VectorXd(Eigen::Map<const Eigen::VectorXd>(matrix.data(), matrix.size()));
  };
  Eigen::MatrixXd gram(count, count);
  for (int k = 0; k < count; ++k) {
    gram.col(k) = Eigen::Map<const Eigen::VectorXd>(system.candidates.column(k), count);
  }
  Eigen::MatrixXd column;
  const CandidateProducts candidates{
      flat(system.candidates.squares.lazyProduct(system.precision.diagonal().transpose())),
      [&](int k) {
        control.check();
        column = gram.col(k % count).lazyProduct(system.precision.row(k / count));
        return column.data();
      }};

  // In units of the errors, the fit leaves a sum of squares of one for each degree of freedom.
  const double left = system.rows * static_cast<double>(outcomes);
  const Eigen::MatrixXd twice_less_fitted = 2 * system.products - gram.lazyProduct(system.slopes);
  const double explained =
      twice_less_fitted.lazyProduct(system.precision).cwiseProduct(system.slopes).sum();
  // An estimated precision is too large by about rows / (rows - outcomes), and as a weight it adds
  // as much again to the variance of a slope.
  const double share = 1 - static_cast<double>(outcomes) / system.rows;
  score.rows = left * share * share;
  const StepwiseFit fit = choose_predictors(
      candidates, {flat(system.products.lazyProduct(system.precision)), explained + left}, score);

  JointChoice choice{std::vector<std::vector<int>>(outcomes),
                     std::vector<std::vector<double>>(outcomes)};
  for (Eigen::Index place = 0; place < fit.slopes.size(); ++place) {
    const int k = fit.predictors[place];
    choice.predictors[k / count].push_back(static_cast<int>(k % count));
    choice.gains[k / count].push_back(fit.gain(place, score.rows));
  }
  return choice;
}

}  // namespace condep
