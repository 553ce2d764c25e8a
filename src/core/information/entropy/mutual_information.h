#pragma once

#include <optional>

#include "core/data/ranked_column.h"
#include "core/information/entropy/discrete.h"
#include "core/information/entropy/knn.h"
#include "core/support/control.h"

namespace condep {

/// kAuto is the discrete sum less its share of chance when every column has few values, and
/// otherwise kNeighbours.
enum class InformationMethod { kAuto, kDiscrete, kKernel, kNeighbours };

struct InformationOptions {
  InformationMethod method = InformationMethod::kAuto;
  int neighbours = 3;
};

/// Estimates mutual information for one pair after another, and but for kKernel soon stops
/// allocating. Rows with a missing value are left out.
class InformationWorkspace {
 public:
  InformationWorkspace(const InformationOptions& options, Control& control);

  /// In nats and never negative; NaN with too few rows.
  double estimate(const RankedColumn& x, const RankedColumn& y);
  /// The same for `columns`: x, then those that are given, then y.
  double estimate(const RankedColumns& columns);

 private:
  double estimate_complete(const RankedColumns& columns);

  InformationOptions options_;
  Control& control_;
  RowSubset subset_;
  DiscreteInformation discrete_;
  NeighbourInformation neighbours_;
};

/// The same estimate for a pair that is stored as codes, from its table of counts, which needs no
/// ranking. Nothing for other columns, too many cells, or a method that is not a discrete sum.
std::optional<double> information_of_codes(const Table& table, InformationMethod method);

/// The same for complete `columns` (x, those given, y) whose rows have `counts`. Nothing if the
/// method needs a row for each case.
std::optional<double> information_of_counts(const RankedColumns& columns, const double* counts,
                                            InformationMethod method);

/// An estimate with what rounding or sampling left below 0 removed.
double at_least_zero(double information);

}  // namespace condep
