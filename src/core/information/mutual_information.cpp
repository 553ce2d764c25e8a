#include "core/information/mutual_information.h"

#include <algorithm>
#include <limits>

#include "core/information/kde.h"

namespace condep {
namespace {

constexpr int kFewValues = 10;

// Sums of logarithms that should cancel leave less than this.
constexpr double kRounding = 1e-13;

// Ten measurements are not ten levels: levels repeat.
bool is_discrete(const RankedColumn* column) {
  return column->category || column->groups() <= std::min(kFewValues, column->rows() / 2);
}

}  // namespace

double at_least_zero(double information) { return information < kRounding ? 0 : information; }

InformationWorkspace::InformationWorkspace(const InformationOptions& options, Control& control)
    : options_(options), control_(control), neighbours_(options.neighbours, control) {}

double InformationWorkspace::estimate(const RankedColumn& x, const RankedColumn& y) {
  return at_least_zero(estimate_complete(subset_.complete(x, y)));
}

double InformationWorkspace::estimate(const RankedColumns& columns) {
  return at_least_zero(estimate_complete(subset_.complete(columns)));
}

double InformationWorkspace::estimate_complete(const RankedColumns& columns) {
  constexpr double kNoAnswer = std::numeric_limits<double>::quiet_NaN();
  const InformationMethod method = options_.method;
  const int rows = columns.front()->rows();
  copies_ = 0;
  if (rows < 2) return kNoAnswer;
  if (columns.front()->groups() == 1 || columns.back()->groups() == 1) return 0;
  if (method == InformationMethod::kDiscrete) return discrete_.estimate(columns, false);
  if (method == InformationMethod::kAuto &&
      std::all_of(columns.begin(), columns.end(), is_discrete)) {
    return discrete_.estimate(columns, true);
  }

  const RankedColumns& distinct = copy_filter_.apply(columns);
  copies_ = rows - distinct.front()->rows();
  if (method == InformationMethod::kKernel) return kernel_information(distinct, control_);
  return rows - copies_ > options_.neighbours ? neighbours_.estimate(distinct) : kNoAnswer;
}

}  // namespace condep
