#pragma once

#include <vector>

#include "core/linalg/eigen.h"
#include "core/moments/group_means.h"
#include "core/moments/incomplete.h"
#include "core/support/control.h"

namespace condep {

/// Rows with missing values, in groups that have means of their own, arranged for the expectation
/// step of restricted maximum likelihood. The means of the observed values will not do: in small
/// groups they belong to different rows for each column, which weakens every correlation.
///
/// With precision K, let C[r] be inverse(K[m, m]) for the missing part m of row r, and C their sum
/// over a group of N cases. By Woodbury's identity the missing parts of rows r and s have
/// covariance C[r] T C[s], plus C[r] if r is s, where T = inverse(N inverse(K) - C).
class IncompleteGroups {
 public:
  /// `values` has a row for each observation and NaN where a value is missing. See case_mass().
  IncompleteGroups(const Eigen::MatrixXd& values, const Grouping& groups, const double* counts,
                   const double* mass);

  /// The cases, less one for each group.
  double count() const { return count_; }

  /// Averages about each group's mean, so `model` has no mean that matters.
  Expectation expect(const NormalModel& model, Control& control) const;

 private:
  struct Row {
    std::vector<int> missing;  ///< places in the group's `lacking`
    double cases;
  };
  struct Group {
    Eigen::Index first = 0;
    Eigen::Index size = 0;
    std::vector<int> lacking;  ///< the columns that have a missing value
    double cases = 0;
    double weight = 0;  ///< of a case, on average
  };
  struct Scratch;

  void fill(const Group& group, const Eigen::MatrixXd& precision, double* deviations,
            Scratch& scratch, Expectation& sums) const;

  /// A column for each row, group after group, less its group's mean. Missing values count as 0.
  Eigen::MatrixXd deviations_;
  std::vector<Row> rows_;
  std::vector<Group> groups_;
  double count_ = 0;
};

}  // namespace condep
