#include "core/independence/scan/tic_test.h"

#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "core/independence/result.h"
#include "core/information/mic/mic.h"
#include "core/regression/variable.h"
#include "core/support/parallel.h"
#include "core/support/random.h"

namespace condep {

PermutationResult tic_test(const Table& table, int permutations, std::uint64_t seed,
                           Control& control) {
  const auto variables = variables_of(table);
  const CompleteCases cases({variables[0].get(), variables[1].get()});
  const RankedColumn& x = cases[0].ranked();
  const RankedColumn& y = cases[1].ranked();
  const int rows = x.rows();
  if (rows < MicWorkspace::kFewestPoints || cases[0].is_constant() || cases[1].is_constant()) {
    return {rows, TestResult::kUnknown, 0};
  }

  // A test needs fewer candidate cuts than a measure does, as in Albanese and others (2018).
  MicOptions options;
  options.estimator = MicEstimator::kE;
  options.clumps = 5;
  const double observed = MicWorkspace(options, control).tic(x, y);
  // Equal tables may differ by rounding, and a tie counts against the observed one.
  const double threshold = observed * (1 - 1e-12);

  Progress progress(control, "Permuting", permutations);
  const int workers = control.workers(permutations, 500.0 * rows * permutations);
  std::vector<std::unique_ptr<MicWorkspace>> workspaces(workers);
  std::atomic<int> as_large{0};
  parallel_for(control, permutations, workers, [&](std::size_t task, int worker) {
    if (!workspaces[worker]) workspaces[worker] = std::make_unique<MicWorkspace>(options, control);
    std::vector<int> destination(rows);
    std::iota(destination.begin(), destination.end(), 0);
    RandomStream(seed, task).shuffle(destination);
    RankedColumn shuffled;
    move_rows(y, destination, rows, shuffled);
    if (workspaces[worker]->tic(x, shuffled) >= threshold) ++as_large;
    progress.advance();
  });
  return {rows, observed, as_large};
}

}  // namespace condep
