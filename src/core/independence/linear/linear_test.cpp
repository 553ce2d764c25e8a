#include "core/independence/linear/linear_test.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/independence/evidence.h"
#include "core/independence/linear/straight_model.h"
#include "core/independence/product_test.h"
#include "core/linalg/kernels.h"
#include "core/regression/basis.h"

namespace condep {
namespace {

// A column of the regression, less its mean in each stratum: a number's standardized values, or the
// indicator of one level of a category. It is made a few rows at a time, and never stored.
class Term {
 public:
  // `strata` may be null.
  Term(const Variable& variable, int level, const RankedColumn* strata)
      : variable_(variable), level_(level), strata_(strata) {
    if (strata == nullptr) {
      if (variable.is_category())
        means_ = {squared_length() / static_cast<double>(variable.rows())};
      return;
    }
    Series means(strata->groups());
    constexpr std::size_t kRows = 512;
    double block[kRows];
    for (std::size_t first = 0; first < variable.rows(); first += kRows) {
      const std::size_t count = std::min(kRows, variable.rows() - first);
      fill(first, count, block);
      for (std::size_t i = 0; i < count; ++i) means[strata->group[first + i]] += block[i];
    }
    for (int group = 0; group < strata->groups(); ++group)
      means[group] /= strata->group_size(group);
    means_ = std::move(means);
  }

  // Before the means are taken out.
  double squared_length() const {
    return variable_.is_category() ? variable_.ranked().group_size(level_) : 1;
  }

  void fill(std::size_t first, std::size_t count, double* out) const {
    if (variable_.is_category()) {
      const int* group = &variable_.ranked().group[first];
      for (std::size_t i = 0; i < count; ++i) out[i] = group[i] == level_ ? 1 : 0;
    } else {
      variable_.standardizer().apply(variable_.values() + first, count, out);
    }
    if (means_.empty()) return;
    for (std::size_t i = 0; i < count; ++i) {
      out[i] -= means_[strata_ == nullptr ? 0 : strata_->group[first + i]];
    }
  }

 private:
  const Variable& variable_;
  int level_;
  const RankedColumn* strata_;
  Series means_;
};

// The columns of R in the QR decomposition of the terms: short vectors with the same inner
// products. Householder reflections fold one block of rows after another into R, within the cache.
std::vector<Series> triangular_factor(const std::vector<Term>& terms, std::size_t rows,
                                      Control& control) {
  constexpr std::size_t kValuesInCache = 3072;
  constexpr std::size_t kFewestRows = 128;
  // Far below rounding error, and a reflection by less could underflow.
  constexpr double kNothing = 1e-60;
  const std::size_t size = terms.size();
  const std::size_t block_rows =
      std::min(rows, std::max(kFewestRows, kValuesInCache / size / 8 * 8));
  std::vector<Series> factor(size, Series(size));
  Series block(size * block_rows);
  std::vector<double*> columns(size);
  for (std::size_t j = 0; j < size; ++j) columns[j] = &block[j * block_rows];
  Series products(size);

  for (std::size_t first = 0; first < rows; first += block_rows) {
    control.check();
    const std::size_t count = std::min(block_rows, rows - first);
    for (std::size_t j = 0; j < size; ++j) terms[j].fill(first, count, columns[j]);
    for (std::size_t j = 0; j < size; ++j) {
      inner_each(&columns[j], size - j, columns[j], count, &products[j]);
      if (products[j] < kNothing) continue;
      // The reflector is `head` over the block's column. The diagonal stays at or below 0.
      const double length = std::sqrt(factor[j][j] * factor[j][j] + products[j]);
      const double head = factor[j][j] - length;
      factor[j][j] = -length;
      for (std::size_t k = j + 1; k < size; ++k) {
        const double step = (head * factor[k][j] + products[k]) / (length * head);
        // The row is negated along with the diagonal, which the reflection made positive.
        factor[k][j] = -(factor[k][j] + step * head);
        add_scaled(columns[k], step, columns[j], count);
      }
    }
  }
  return factor;
}

// Orthonormal bases of what the given variables leave of x and of y.
struct ResidualSpaces {
  Basis x;
  Basis y;
  double df;
};

ResidualSpaces residual_spaces(const Variable& x, const Variable& y, const Variables& given,
                               Control& control) {
  const Variable* largest = largest_category(given);
  const RankedColumn* strata = largest != nullptr ? &largest->ranked() : nullptr;
  std::vector<Term> terms;
  const auto add_terms = [&](const Variable& variable) {
    for (int level = 1; level <= variable.linear_terms(); ++level) {
      if (strata != nullptr) control.check();
      terms.emplace_back(variable, level, strata);
    }
    return terms.size();
  };
  for (const Variable* variable : given) {
    if (variable != largest) add_terms(*variable);
  }
  const std::size_t given_end = terms.size();
  const std::size_t x_end = add_terms(x);
  add_terms(y);

  std::vector<Series> columns = triangular_factor(terms, x.rows(), control);
  Basis of_given;
  ResidualSpaces spaces;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (j >= given_end) of_given.remove_from(columns[j]);
    Basis& basis = j < given_end ? of_given : j < x_end ? spaces.x : spaces.y;
    basis.add(std::move(columns[j]), terms[j].squared_length());
  }
  spaces.df = static_cast<double>(x.rows()) - static_cast<double>(of_given.size()) -
              (strata != nullptr ? strata->groups() : 1);
  return spaces;
}

TestResult classical_test(const ResidualSpaces& spaces, bool of_groups, double bias) {
  TestResult result;
  const auto& [x_basis, y_basis, df] = spaces;
  const auto x_size = static_cast<double>(x_basis.size());
  const auto y_size = static_cast<double>(y_basis.size());
  const double smaller = std::min(x_size, y_size);
  if (df <= std::max({x_size, y_size, 1.0})) return untested(Obstacle::kFewRowsForGiven);
  if (smaller == 0) return untested(Obstacle::kDetermined);

  double sum = 0;
  for (std::size_t j = 0; j < y_basis.size(); ++j) sum += x_basis.explained(y_basis[j]);
  sum = squares_less_bias(std::min(sum, smaller), bias);
  result.log_p = log_pillai_tail(sum, x_size, y_size, df);
  result.df = x_size * y_size;
  result.residual_df = smaller * (df - std::max(x_size, y_size));
  result.statistic = sum / (smaller - sum) * result.residual_df / result.df;

  if (of_groups) {
    result.pattern = LinkPattern::kGroups;
    set_association(result, df * sum - result.df, 2 * result.df, df * smaller);
  } else {
    result.pattern = LinkPattern::kMonotone;
    set_correlation(result, less_bias(inner(x_basis[0], y_basis[0]), bias), df);
    result.statistic = std::copysign(std::sqrt(result.statistic), result.estimate);
  }
  return result;
}

// With a category, the Wald test of many contrasts would reject far too often, so it is the score
// test. That needs a row for each case.
TestResult design_test(const Cases& cases, const StraightModel& straight, Control& control) {
  const bool of_two_categories = cases.x().is_category() && cases.y().is_category();
  const std::size_t most = of_two_categories ? ProductTest::kMostContrasts : Features::kMaxBins - 1;
  const Basis x = straight.residuals(cases.x(), most);
  const Basis y = straight.residuals(cases.y(), most);
  const LinearModel& model = straight.model();
  if (model.residual_df() + cases.size() - static_cast<double>(model.rows()) < 2) {
    return untested(Obstacle::kFewRowsForGiven);
  }
  if (x.size() == 0 || y.size() == 0) return untested(Obstacle::kDetermined);

  TestResult result;
  if (cases.x().is_category() || cases.y().is_category()) {
    const bool both_tied = cases.x().is_discrete() && cases.y().is_discrete();
    const ProductTest test({model, x[0]}, {model, y[0]}, both_tied, cases.design(), control);
    return test.of_groups(x.vectors(), y.vectors());
  }
  result.pattern = LinkPattern::kMonotone;
  result.df = 1;
  result.statistic = set_design_correlation(result, x[0], y[0], cases.design());
  const double explained = 1 / (1 + result.residual_df / (result.statistic * result.statistic));
  result.log_p = log_pillai_tail(explained, 1, 1, result.residual_df + 1);
  return result;
}

}  // namespace

TestResult linear_test(const Cases& cases, Control& control) {
  const Variable& x = cases.x();
  const Variable& y = cases.y();
  const bool of_groups = x.is_category() || y.is_category();
  if (cases.design().counts == nullptr && !cases.design().is_complex()) {
    return classical_test(residual_spaces(x, y, cases.given(), control), of_groups,
                          cases.design().bias.size);
  }
  const StraightModel straight(cases, false, control);
  if (cases.design().is_complex()) return design_test(cases, straight, control);
  const double df = straight.model().residual_df() + cases.size() - static_cast<double>(x.rows());
  return classical_test({straight.residuals(x), straight.residuals(y), df}, of_groups,
                        cases.design().bias.size);
}

}  // namespace condep
