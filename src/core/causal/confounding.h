#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/causal/sample.h"
#include "core/regression/basis.h"
#include "core/regression/variable.h"

namespace condep {

/// What stands for the covariates in a regression.
struct ConfoundingTerms {
  /// Of each row, from 0. Each stratum has a mean of its own.
  std::vector<int> strata;
  SeriesList terms;
  /// The same terms, if they are orthonormal and centred in each stratum.
  std::optional<Basis> basis;
  /// Groups of terms with which an effect might vary.
  std::vector<SeriesList> modifiers;
};

/// Whether `values` are the same in all rows of a stratum.
template <class Value>
bool is_constant_within(const std::vector<int>& strata, const Value* values) {
  std::vector<std::optional<Value>> seen(*std::max_element(strata.begin(), strata.end()) + 1);
  for (std::size_t row = 0; row < strata.size(); ++row) {
    if (seen[strata[row]].value_or(values[row]) != values[row]) return false;
    seen[strata[row]] = values[row];
  }
  return true;
}

/// Chooses those terms for the regressions on one sample.
class Confounding {
 public:
  /// Unless `flexible`, each number is a straight line and each category adds to the others.
  Confounding(const EffectSample& sample, bool flexible, Control& control);

  /// The flexible terms are those that a `ConfounderModel` needs for any of `exposures`, or for
  /// what they leave of `outcome` (the double selection of Belloni, Chernozhukov and Hansen 2014).
  ConfoundingTerms terms(const NodeSet& given, const SeriesList& exposures, const Series& outcome);

  const EffectSample& sample() const { return sample_; }
  bool is_flexible() const { return flexible_; }
  Control& control() const { return control_; }

 private:
  ConfoundingTerms straight_terms(const NodeSet& columns) const;
  void write_out_counts();
  const Table& cases() const { return written_out_ ? written_out_->table : sample_.table(); }
  Series for_cases(const Series& of_rows) const;
  SeriesList for_rows(const SeriesList& of_cases) const;

  const EffectSample& sample_;
  bool flexible_;
  Control& control_;
  /// With counts: the row of each case, the first case of each row, and the cases.
  std::vector<int> row_of_case_;
  std::vector<int> first_case_;
  std::optional<RowsOf> written_out_;
  Variable::UntiedFeatures untied_ = std::make_shared<Lazy<Features>>();
  std::map<int, Variable> variables_;
};

}  // namespace condep
