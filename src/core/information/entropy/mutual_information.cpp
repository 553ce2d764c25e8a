#include "core/information/entropy/mutual_information.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/information/entropy/kde.h"

namespace condep {
namespace {

constexpr int kFewValues = 10;

// Sums of logarithms that should cancel leave less than this.
constexpr double kRounding = 1e-13;

constexpr double kNoAnswer = std::numeric_limits<double>::quiet_NaN();

// Ten measurements are not ten levels: levels repeat.
bool are_levels(bool category, int values, double rows) {
  return category || (values <= kFewValues && 2 * values <= rows);
}

bool is_discrete(const RankedColumn* column) {
  return are_levels(column->category, column->groups(), column->rows());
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
  const InformationMethod method = options_.method;
  const int rows = columns.front()->rows();
  if (rows < 2) return kNoAnswer;
  if (columns.front()->groups() == 1 || columns.back()->groups() == 1) return 0;
  if (method == InformationMethod::kDiscrete) return discrete_.estimate(columns, false);
  if (method == InformationMethod::kAuto &&
      std::all_of(columns.begin(), columns.end(), is_discrete)) {
    return discrete_.estimate(columns, true);
  }

  control_.check();
  if (method == InformationMethod::kKernel) return kernel_information(columns, control_);
  return rows > options_.neighbours ? neighbours_.estimate(columns) : kNoAnswer;
}

std::optional<double> information_of_counts(const RankedColumns& columns, const double* counts,
                                            InformationMethod method) {
  const double cases = std::accumulate(counts, counts + columns.front()->rows(), 0.0);
  if (cases < 2) return kNoAnswer;
  const auto has_levels = [&](const RankedColumn* column) {
    return are_levels(column->category, column->groups(), cases);
  };
  const bool automatic = method == InformationMethod::kAuto;
  if (automatic ? !std::all_of(columns.begin(), columns.end(), has_levels)
                : method != InformationMethod::kDiscrete) {
    return std::nullopt;
  }
  return at_least_zero(DiscreteInformation().estimate(columns, automatic, counts));
}

std::optional<double> information_of_codes(const Table& table, InformationMethod method) {
  const bool automatic = method == InformationMethod::kAuto;
  if (table.roles.counts != nullptr || (!automatic && method != InformationMethod::kDiscrete) ||
      table.codes.size() != 2 || table.codes[0] == nullptr || table.codes[1] == nullptr) {
    return std::nullopt;
  }
  const std::optional<CrossTable> counts = cross_table(table.codes[0], table.codes[1], table.rows);
  if (!counts) return std::nullopt;
  if (counts->total < 2) return kNoAnswer;
  for (int j = 0; j < 2; ++j) {
    if (counts->used[j] == 1) return 0;
  }
  for (int j = 0; automatic && j < 2; ++j) {
    const bool category = table.kinds[j] == ColumnKind::kCategory;
    if (!are_levels(category, counts->used[j], counts->total)) return std::nullopt;
  }
  return at_least_zero(
      table_information(counts->cells.data(), counts->sides[0], counts->sides[1], automatic));
}

}  // namespace condep
