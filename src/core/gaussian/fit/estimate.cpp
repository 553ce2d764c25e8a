#include "core/gaussian/fit/estimate.h"

#include <limits>

#include "core/linalg/cholesky.h"
#include "core/support/failure.h"

namespace condep {
namespace {

Cholesky factor_and_note_log_det(Estimate& estimate, Control& control) {
  Cholesky cholesky;
  if (!cholesky.factor(estimate.cor.data(), estimate.graph.size(), control)) {
    throw Failure("no_estimate", {cholesky.failed_at()});
  }
  estimate.log_det = cholesky.log_det();
  estimate.log_det_error = 0;
  return cholesky;
}

}  // namespace

Sample::Sample(const Eigen::MatrixXd& sample_cor, Control& control) : cor(sample_cor) {
  Cholesky cholesky;
  log_det = cholesky.factor(cor.data(), static_cast<int>(cor.rows()), control, kSingularVariance)
                ? cholesky.log_det()
                : std::numeric_limits<double>::quiet_NaN();
}

void Estimate::invert(Control& control) {
  const Cholesky cholesky = factor_and_note_log_det(*this, control);
  precision.resize(graph.size(), graph.size());
  cholesky.invert(precision.data(), control);
}

void Estimate::find_log_det(Control& control) { factor_and_note_log_det(*this, control); }

void Estimate::clear_gaps() {
  for (int node = 0; node < graph.size(); ++node) {
    for (const int other : graph.non_neighbours(node)) precision(other, node) = 0;
  }
}

}  // namespace condep
