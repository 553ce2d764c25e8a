#include "core/causal/weighted_model.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace condep {

WeightedModel::WeightedModel(const ConfoundingTerms& terms, const Series& weights, Control& control)
    : strata_(terms.strata),
      roots_(copy_of(weights)),
      stratum_weights_(*std::max_element(strata_.begin(), strata_.end()) + 1),
      basis_(&control) {
  if (stratum_weights_.size() == 1) {
    stratum_weights_[0] = weights.empty() ? static_cast<double>(strata_.size()) : total(weights);
  } else {
    for (std::size_t row = 0; row < strata_.size(); ++row) {
      stratum_weights_[strata_[row]] += weights.empty() ? 1 : weights[row];
    }
  }
  for (double& root : roots_) root = std::sqrt(root);
  if (weights.empty() && terms.basis) {
    basis_ = *terms.basis;
    return;
  }
  for (std::size_t index = 0; index < terms.terms.size(); ++index) {
    control.check();
    add(copy_of(terms.terms[index]));
  }
}

void WeightedModel::prepare(Series& values) const {
  const bool is_weighted = !roots_.empty();
  if (is_weighted) set_rows(values.data(), values.size(), kMultiply, values.data(), roots_.data());
  if (stratum_weights_.size() == 1) {
    if (!is_weighted) return subtract_mean(values);
    const double mean = inner(values, roots_) / stratum_weights_[0];
    return add_scaled(values.data(), -mean, roots_.data(), values.size());
  }
  const auto root = [&](std::size_t row) { return is_weighted ? roots_[row] : 1; };
  Series means(stratum_weights_.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    means[strata_[row]] += root(row) * values[row];
  }
  for (std::size_t k = 0; k < means.size(); ++k) means[k] /= stratum_weights_[k];
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] -= root(row) * means[strata_[row]];
  }
}

void WeightedModel::add(Series term) {
  const double mean_weight = total(stratum_weights_) / static_cast<double>(term.size());
  const double original = inner(term, term) * mean_weight;
  prepare(term);
  basis_.add(std::move(term), original);
}

Series WeightedModel::residuals(Series values) const {
  prepare(values);
  basis_.remove_from(values);
  if (roots_.empty()) return values;
  const auto divide = [](auto& out, const auto& a, const auto& b) CONDEP_KERNEL { out = a / b; };
  set_rows(values.data(), values.size(), divide, values.data(), roots_.data());
  return values;
}

Series WeightedModel::leverages() const {
  Series shares = new_series(strata_.size());
  for (std::size_t row = 0; row < shares.size(); ++row) {
    shares[row] = (roots_.empty() ? 1 : roots_[row] * roots_[row]) / stratum_weights_[strata_[row]];
  }
  const auto add_square = [](auto& out, const auto& sum, const auto& term)
                              CONDEP_KERNEL { out = sum + term * term; };
  for (std::size_t index = 0; index < basis_.size(); ++index) {
    set_rows(shares.data(), shares.size(), add_square, shares.data(), basis_[index].data());
  }
  return shares;
}

Series WeightedModel::explained_by_cluster(const Series& values, const int* cluster) const {
  const std::size_t rows = values.size();
  const Series scaled = roots_.empty() ? values : times(values, roots_);
  Series explained(*std::max_element(cluster, cluster + rows) + 1);
  std::unordered_map<std::size_t, double> of_cell;
  for (std::size_t row = 0; row < rows; ++row) {
    of_cell[strata_[row] * explained.size() + cluster[row]] +=
        scaled[row] * (roots_.empty() ? 1 : roots_[row]);
  }
  for (const auto& [cell, sum] : of_cell) {
    explained[cell % explained.size()] += sum * sum / stratum_weights_[cell / explained.size()];
  }
  for (std::size_t index = 0; index < basis_.size(); ++index) {
    Series along(explained.size());
    for (std::size_t row = 0; row < rows; ++row)
      along[cluster[row]] += scaled[row] * basis_[index][row];
    for (std::size_t k = 0; k < along.size(); ++k) explained[k] += along[k] * along[k];
  }
  return explained;
}

}  // namespace condep
