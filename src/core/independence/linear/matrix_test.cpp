#include "core/independence/linear/matrix_test.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/independence/evidence.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/spectrum.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

TestResult test_partial_correlation(const double* cor, std::size_t size, double cases,
                                    const std::vector<int>& statement, Cholesky& cholesky) {
  // A given variable that the others determine adds nothing.
  std::vector<int> given(statement.begin() + 2, statement.end());
  while (!given.empty() && !cholesky.factor(cor, size, given, kLeastVariance)) {
    given.erase(given.begin() + cholesky.failed_at());
  }
  const double df = cases - 1 - static_cast<double>(given.size());
  if (df <= 1) return untested(Obstacle::kFewRowsForGiven);

  std::vector<double> slopes(given.size());
  const auto regress = [&](int response) {
    for (std::size_t k = 0; k < given.size(); ++k) slopes[k] = cor[response * size + given[k]];
    if (!given.empty()) cholesky.solve(slopes.data());
  };
  const auto left = [&](int response, int other) {
    double covariance = cor[response * size + other];
    for (std::size_t k = 0; k < given.size(); ++k)
      covariance -= slopes[k] * cor[other * size + given[k]];
    return covariance;
  };
  const int x = statement[0];
  const int y = statement[1];
  regress(x);
  const double of_x = left(x, x);
  regress(y);
  const double of_y = left(y, y);
  if (std::min(of_x, of_y) <= kLeastVariance) return untested(Obstacle::kDetermined);

  const double partial = std::clamp(left(y, x) / std::sqrt(of_x * of_y), -1.0, 1.0);
  TestResult result;
  result.pattern = LinkPattern::kMonotone;
  result.log_p = log_pillai_tail(partial * partial, 1, 1, df);
  set_correlation(result, partial, df);
  return result;
}

}  // namespace

std::vector<TestResult> test_correlations(const double* cor, int size, double cases,
                                          const std::vector<std::vector<int>>& statements,
                                          Control& control) {
  constexpr std::size_t kBatch = 64;
  constexpr double kNanosecondsEach = 1000;
  std::vector<TestResult> results(statements.size());
  const std::size_t batches = (results.size() + kBatch - 1) / kBatch;
  const int workers =
      control.workers(batches, kNanosecondsEach * static_cast<double>(results.size()));
  std::vector<Cholesky> factors(workers);
  Progress progress(control, "Testing", static_cast<double>(batches));
  parallel_for(control, batches, workers, [&](std::size_t batch, int worker) {
    for (std::size_t i = batch * kBatch; i < std::min(results.size(), (batch + 1) * kBatch); ++i) {
      results[i] = test_partial_correlation(cor, size, cases, statements[i], factors[worker]);
      results[i].method = TestMethod::kLinear;
      results[i].cases = cases;
    }
    progress.advance();
  });
  return results;
}

}  // namespace condep
