#pragma once

#include <vector>

#include "core/linalg/eigen.h"
#include "core/support/control.h"

namespace condep {

struct NormalModel {
  Eigen::VectorXd mean;
  Eigen::MatrixXd precision;
  /// The covariance and its log determinant may be left out when the precision is sparse.
  Eigen::MatrixXd covariance;
  double log_det = 0;
};

/// Averages over all rows of what a normal model expects of them, about the model's mean.
struct Expectation {
  /// Of the rows with each missing value replaced by its conditional mean.
  Eigen::VectorXd deviation;
  Eigen::MatrixXd products;
  /// The conditional covariance of the missing values.
  Eigen::MatrixXd conditional;
  /// The log determinant of the missing variables' block of the precision matrix.
  double log_det_missing = 0;
};

/// Rows with missing values, arranged for the expectation step of EM.
///
/// With precision K, the missing part m of a row has covariance inverse(K[m, m]) given the rest,
/// so the work for a row grows with what it lacks, and complete rows are summed just once. A row
/// that lacks most values is worked from the covariance of those it has.
class IncompleteRows {
 public:
  /// `values` has a row for each observation, and NaN where a value is missing. See case_mass().
  IncompleteRows(const Eigen::MatrixXd& values, const double* mass, Control& control);

  double count() const { return count_; }
  /// The cases that have a value, in the column that has fewest.
  double fewest_observed() const { return fewest_observed_; }

  Expectation expect(const NormalModel& model, Control& control) const;

  /// For each pair, the sum over rows of w[i] w[j], where w[i] is the precision of variable i given
  /// what the row has observed, as a share of its precision given everything; 0 if i is missing.
  Eigen::MatrixXd joint_precision_shares(const NormalModel& model, Control& control) const;

 private:
  /// Consecutive columns of `rows_` that lack the same variables.
  struct Pattern {
    std::vector<int> missing;
    /// Listed only if they are few enough to work from.
    std::vector<int> observed;
    Eigen::Index first;
    Eigen::Index end;
    double cases;
  };

  template <class VisitMissing, class VisitObserved>
  void for_each_block(const NormalModel& model, Control& control, const VisitMissing& visit_missing,
                      const VisitObserved& visit_observed) const;

  void average_rows(const Eigen::VectorXd& mean, const Eigen::MatrixXd& filled, Expectation& result,
                    Control& control) const;

  Eigen::MatrixXd rows_;  ///< a column for each incomplete row
  Eigen::VectorXd mass_;  ///< of each of those
  std::vector<Pattern> patterns_;
  double work_ = 0;  ///< of one pass, in nanoseconds
  std::size_t shares_ = 1;
  double count_ = 0;
  double fewest_observed_ = 0;
  double complete_count_ = 0;
  Eigen::VectorXd complete_sum_;
  Eigen::MatrixXd complete_products_;
};

}  // namespace condep
