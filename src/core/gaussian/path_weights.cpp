#include "core/gaussian/path_weights.h"

#include <cmath>

#include "core/linalg/cholesky.h"
#include "core/support/failure.h"

namespace condep {

// The weight of a path P is the product of -K along it, times det K[-P, -P] / det K. By Jacobi's
// identity that ratio is det W[P, P], which is only as large as the path.
std::vector<double> path_weights(const std::vector<Path>& paths, const double* covariance,
                                 const double* precision, std::size_t size, Control& control) {
  std::vector<double> weights;
  weights.reserve(paths.size());
  Cholesky block;
  Progress progress(control, "Weighing paths", paths.size());
  for (const Path& path : paths) {
    if (!block.factor(covariance, size, path.nodes)) throw Failure("singular");
    // On a long path the product overflows as the determinant underflows.
    double log_size = block.log_det();
    double sign = 1;
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      const double link = -precision[path.nodes[i] + size * path.nodes[i + 1]];
      log_size += std::log(std::abs(link));
      if (link < 0) sign = -sign;
    }
    weights.push_back(sign * std::exp(log_size));
    progress.advance();
  }
  return weights;
}

}  // namespace condep
