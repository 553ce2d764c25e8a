#pragma once

// What a variable can be regressed on in a table in time order.

#include <cstddef>
#include <vector>

#include "core/data/table.h"
#include "core/linalg/eigen.h"
#include "core/moments/group_means.h"
#include "core/regression/stepwise.h"
#include "core/support/control.h"

namespace condep {

/// What is always adjusted for: each series' means, and the `given` columns now and at each lag.
struct FixedTerms {
  FixedTerms(const Table& given, std::size_t rows, const Roles& roles);

  std::vector<Grouping> groupings;
  std::vector<std::vector<double>> numbers;
  /// Whether the row has all of these, and its earlier rows.
  std::vector<bool> is_complete;
};

/// The candidate predictors over some of the rows, less what the fixed terms explain. Variables
/// that are missing in the same rows share one.
class LagDesign {
 public:
  /// `candidates` have no missing value, and outlive this. A row of `mass` 0 is not used.
  LagDesign(const Eigen::MatrixXd& candidates, const FixedTerms& fixed, Eigen::VectorXd mass,
            Control& control);

  const Eigen::VectorXd& mass() const { return mass_; }
  double rows() const { return rows_; }
  /// Those that the fixed terms use, besides the one of the overall mean.
  double fixed_degrees() const { return fixed_degrees_; }

  /// The residuals from the fixed terms; 0 in the rows that are not used.
  Eigen::VectorXd adjusted(const Eigen::VectorXd& values) const;
  const Eigen::VectorXd& adjusted_candidate(int candidate);

  /// Weighted by the mass. They refer to this object.
  CandidateProducts candidate_products();
  OutcomeProducts outcome_products(const Eigen::VectorXd& adjusted) const;

 private:
  double square(const Eigen::VectorXd& adjusted) const;

  const Eigen::MatrixXd& candidates_;
  const FixedTerms& fixed_;
  Control& control_;
  Eigen::VectorXd mass_;
  double rows_ = 0;
  double fixed_degrees_ = 0;
  std::vector<Eigen::VectorXd> basis_;  // Orthonormal, of the fixed numbers.
  Eigen::VectorXd squares_;
  // For each candidate; empty until asked for.
  std::vector<Eigen::VectorXd> adjusted_;
  std::vector<Eigen::VectorXd> products_;
};

}  // namespace condep
