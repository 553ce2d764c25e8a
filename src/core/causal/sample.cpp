#include "core/causal/sample.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/data/lags.h"
#include "core/support/failure.h"

namespace condep {
namespace {

template <class Value>
std::vector<Value> picked(const Value* values, const std::vector<int>& rows) {
  std::vector<Value> part(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) part[i] = values[rows[i]];
  return part;
}

const double* keep_in(Table& table, Series values) {
  return table.widened.emplace_back(std::make_shared<const Series>(std::move(values)))->data();
}

int append_column(Table& table, Series values, ColumnKind kind) {
  table.columns.push_back(keep_in(table, std::move(values)));
  table.kinds.push_back(kind);
  return static_cast<int>(table.columns.size()) - 1;
}

// Appends the earlier values of `nodes` and the series of each row, and returns those columns.
NodeSet append_past(Table& table, NodeSet nodes, Control& control) {
  const Roles& roles = table.roles;
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  NodeSet past;
  for (const int node : nodes) {
    for (int lag = 1; lag <= roles.lags && table.columns[node] != nullptr; ++lag) {
      control.check();
      Series earlier = lagged_values(table.columns[node], table.rows, roles, lag);
      past.push_back(append_column(table, std::move(earlier), table.kinds[node]));
    }
  }
  if (roles.cluster != nullptr) {
    Series series(roles.cluster, roles.cluster + table.rows);
    past.push_back(append_column(table, std::move(series), ColumnKind::kCategory));
  }
  return past;
}

// Nothing if all rows are usable.
std::vector<int> usable_rows(const Table& table, const NodeSet& columns, Subgroup within) {
  std::vector<char> is_lost;
  const auto lose = [&](const double* values, const auto& is_bad) {
    is_lost.resize(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row) is_lost[row] |= is_bad(values[row]);
  };
  for (const int column : columns) {
    const double* values = table.columns[column];
    if (std::isnan(dot(values, values, table.rows))) {
      lose(values, [](double value) { return std::isnan(value); });
    }
  }
  if (within.column >= 0) {
    lose(table.columns[within.column], [&](double value) { return value != within.value; });
  }
  std::vector<int> rows;
  for (std::size_t row = 0; row < is_lost.size(); ++row) {
    if (is_lost[row] == 0) rows.push_back(static_cast<int>(row));
  }
  if (rows.empty() && !is_lost.empty()) throw Failure("no_rows");
  return rows;
}

}  // namespace

RowsOf::RowsOf(const Table& whole, const NodeSet& columns, const std::vector<int>& rows)
    : table(whole) {
  if (rows.empty()) return;
  table = {rows.size(), std::vector<const double*>(whole.columns.size()), whole.kinds};
  const auto part = [&](const double* values) {
    return values == nullptr ? nullptr : keep_in(table, picked(values, rows));
  };
  for (const int column : columns) table.columns[column] = part(whole.columns[column]);
  const Roles& roles = whole.roles;
  table.roles = {part(roles.counts), part(roles.weights), nullptr, nullptr, roles.lags};
  if (roles.cluster) table.roles.cluster = (cluster_ = picked(roles.cluster, rows)).data();
  if (roles.steps) table.roles.steps = (steps_ = picked(roles.steps, rows)).data();
}

EffectSample::EffectSample(const Table& whole, NodeSet nodes, const NodeSet& lagged,
                           Subgroup within, Control& control) {
  Table table = whole;
  const auto has_no_data = [&](int node) { return whole.columns[node] == nullptr; };
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), has_no_data), nodes.end());
  if (table.roles.steps != nullptr) {
    NodeSet all = nodes;
    all.insert(all.end(), lagged.begin(), lagged.end());
    past_ = append_past(table, std::move(all), control);
    nodes.insert(nodes.end(), past_.begin(), past_.end());
  }
  rows_.emplace(table, nodes, usable_rows(table, nodes, within));
  const Roles& roles = rows_->table.roles;
  roles_.emplace(roles, rows());
  if (roles_->cases() < 3) throw Failure("no_rows");
  if (roles.counts == nullptr && roles.weights == nullptr) return;
  mass_ = new_series(rows());
  for (std::size_t row = 0; row < rows(); ++row) mass_[row] = roles_->mass(row);
}

bool EffectSample::is_simple() const {
  const Roles& roles = table().roles;
  return roles.weights == nullptr && roles.cluster == nullptr && roles.steps == nullptr;
}

NodeSet EffectSample::covariates(const NodeSet& nodes) const {
  NodeSet varying;
  for (const NodeSet* columns : {&nodes, &past_}) {
    for (const int column : *columns) {
      if (varies(column)) varying.push_back(column);
    }
  }
  return varying;
}

bool EffectSample::varies(int column) const {
  return table().columns[column] != nullptr && levels(column, 1).empty();
}

std::vector<double> EffectSample::levels(int column, std::size_t most) const {
  std::vector<double> found;
  const double* values = table().columns[column];
  for (std::size_t row = 0; row < rows(); ++row) {
    const auto place = std::lower_bound(found.begin(), found.end(), values[row]);
    if (place != found.end() && *place == values[row]) continue;
    if (found.size() == most) return {};
    found.insert(place, values[row]);
  }
  return found;
}

Series EffectSample::indicator(int column, double level) const {
  Series is_level = new_series(rows());
  const double* values = table().columns[column];
  for (std::size_t row = 0; row < rows(); ++row) is_level[row] = values[row] == level;
  return is_level;
}

std::vector<Series> EffectSample::linear_terms(int column) const {
  std::vector<Series> terms;
  if (table().kinds[column] != ColumnKind::kCategory) {
    terms.push_back(centred(column));
    return terms;
  }
  const std::vector<double> found = levels(column, rows());
  for (std::size_t k = 1; k < found.size(); ++k) terms.push_back(indicator(column, found[k]));
  return terms;
}

double EffectSample::sum(const Series& a, const Series& b) const {
  return mass_.empty() ? inner(a, b) : inner(times(a, mass_), b);
}

double EffectSample::mean(const Series& values) const {
  return (mass_.empty() ? total(values) : inner(values, mass_)) / roles_->total_mass();
}

Series EffectSample::centred(int column) const {
  const double* values = table().columns[column];
  Series result = new_series(rows());
  const auto shift = [&](const double* from, double origin) {
    const auto less = [=](auto& out, const auto& value) CONDEP_KERNEL { out = value - origin; };
    set_rows(result.data(), rows(), less, from);
  };
  shift(values, values[0]);
  shift(result.data(), mean(result));
  return result;
}

EffectSize EffectSample::size_of(const Influenced& estimate) const {
  if (!estimate.is_known()) return {};
  if (estimate.influence.empty()) return {estimate.value, 0};
  return {estimate.value, std::sqrt(roles_->variance(estimate.influence.data())), estimate.df};
}

}  // namespace condep
