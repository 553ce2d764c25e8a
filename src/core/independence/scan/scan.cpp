#include "core/independence/scan/scan.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/independence/scan/distance_correlation.h"
#include "core/independence/scan/xi.h"
#include "core/independence/tests.h"
#include "core/information/entropy/mutual_information.h"
#include "core/information/mic/mic.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

// One thread's estimators.
class Measurer {
 public:
  explicit Measurer(Control& control)
      : tester_(TestMethod::kAutomatic, control), information_({}, control), mic_({}, control) {}

  double operator()(Measure measure, const Variable& x, const Variable& y) {
    constexpr std::size_t kFewestRows = 3;
    const bool has_category =
        x.kind() == ColumnKind::kCategory || y.kind() == ColumnKind::kCategory;
    const bool needs_order = measure != Measure::kInformation && measure != Measure::kLogP;
    if (x.rows() < kFewestRows || (has_category && needs_order)) return TestResult::kUnknown;

    switch (measure) {
      case Measure::kPearson:
        return correlation(x.standard_values(), y.standard_values());
      case Measure::kSpearman:
        return correlation(x.standard_ranks(), y.standard_ranks());
      case Measure::kInformation:
        return information_.estimate(x.ranked(), y.ranked());
      case Measure::kMic:
        return mic_.mic(x.ranked(), y.ranked());
      case Measure::kDistance:
        return distance_correlation(x, y);
      case Measure::kXi:
        if (x.is_constant() || y.is_constant()) return TestResult::kUnknown;
        return std::max(xi_correlation(x.ranked(), y.ranked()),
                        xi_correlation(y.ranked(), x.ranked()));
      case Measure::kLogP:
        return tester_.test({&x, &y}).log_p;
    }
    return TestResult::kUnknown;
  }

 private:
  static double correlation(const Series& x, const Series& y) {
    const double product = inner(x, y);
    // A constant is standardized to zeros.
    if (product == 0 && (inner(x, x) == 0 || inner(y, y) == 0)) return TestResult::kUnknown;
    return as_correlation(product);
  }

  IndependenceTester tester_;
  InformationWorkspace information_;
  MicWorkspace mic_;
};

double nanoseconds_per_pair(const std::vector<Measure>& measures, std::size_t rows) {
  double per_row = 0;
  for (const Measure measure : measures) {
    const bool is_correlation = measure == Measure::kPearson || measure == Measure::kSpearman;
    per_row += is_correlation ? 0.5 : measure == Measure::kMic ? 500 : 50;
  }
  return 50 + per_row * static_cast<double>(rows);
}

}  // namespace

PairCursor::PairCursor(std::size_t index, std::size_t columns, int target)
    : columns_(columns), has_target_(target != PairRange::kNoTarget) {
  if (has_target_) {
    from_ = target;
    to_ = index + (index >= from_ ? 1 : 0);
    return;
  }
  // Column f starts at pair f (2 columns - 1 - f) / 2. The root is exact where it is whole.
  const auto b = static_cast<double>(2 * columns - 1);
  from_ = static_cast<std::size_t>((b - std::sqrt(b * b - 8 * static_cast<double>(index))) / 2);
  to_ = from_ + 1 + index - from_ * (2 * columns - 1 - from_) / 2;
}

void scan_pairs(const Table& table, PairRange range, const std::vector<Measure>& measures,
                const ScanOutput& output, Control& control) {
  constexpr double kNanosecondsPerTask = 2e5;
  const std::size_t pairs = range.end - range.first;
  const double pair_cost = nanoseconds_per_pair(measures, table.rows);
  const auto block = static_cast<std::size_t>(std::ceil(kNanosecondsPerTask / pair_cost));
  const std::size_t tasks = (pairs + block - 1) / block;

  const auto variables = variables_of(table);
  Progress progress(control, "Scanning pairs", static_cast<double>(pairs));
  const int workers = control.workers(tasks, pair_cost * static_cast<double>(pairs));
  std::vector<std::unique_ptr<Measurer>> measurers(workers);
  parallel_for(control, tasks, workers, [&](std::size_t task, int worker) {
    if (!measurers[worker]) measurers[worker] = std::make_unique<Measurer>(control);
    const std::size_t first = task * block;
    const std::size_t end = std::min(first + block, pairs);
    PairCursor pair(range.first + first, variables.size(), range.target);
    const auto measure = [&](std::size_t index, const Variable& x, const Variable& y) {
      output.rows[index] = static_cast<int>(x.rows());
      for (std::size_t m = 0; m < measures.size(); ++m) {
        output.values[m][index] = (*measurers[worker])(measures[m], x, y);
      }
    };
    for (std::size_t index = first; index < end; ++index, pair.advance()) {
      const Variable& x = *variables[pair.from()];
      const Variable& y = *variables[pair.to()];
      if (x.is_complete() && y.is_complete()) {
        measure(index, x, y);
      } else {
        const CompleteCases cases({&x, &y});
        measure(index, cases[0], cases[1]);
      }
    }
    progress.advance(static_cast<std::int64_t>(end - first));
  });
}

}  // namespace condep
