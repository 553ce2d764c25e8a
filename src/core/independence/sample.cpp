#include "core/independence/sample.h"

#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/data/lags.h"

namespace condep {
namespace {

// Whether rows that agree in `key` agree in `values`, where both are observed.
template <class Key>
bool is_function_of(const Key* key, const double* values, std::size_t rows) {
  std::unordered_map<Key, double> seen;
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(key[row] + values[row])) continue;
    if (seen.try_emplace(key[row], values[row]).first->second != values[row]) return false;
  }
  return true;
}

}  // namespace

void TestRows::Derived::add(Series column, ColumnKind kind) {
  const Series& kept = values.emplace_back(std::move(column));
  variables.push_back(std::move(variables_of({kept.size(), {kept.data()}, {kind}}).front()));
}

TestRows::TestRows(const Table& table)
    : roles_(table.roles),
      columns_(variables_of(table)),
      pasts_(table.roles.steps != nullptr ? columns_.size() : 0) {
  const auto add = [&](Derived& to, const auto* role, ColumnKind kind) {
    if (role != nullptr) to.add(Series(role, role + table.rows), kind);
  };
  add(of_roles_, roles_.counts, ColumnKind::kNumber);
  add(of_roles_, roles_.weights, ColumnKind::kNumber);
  add(roles_.steps != nullptr ? series_ : of_roles_, roles_.cluster, ColumnKind::kCategory);
}

const TestRows::Past& TestRows::past(std::size_t column) const {
  return pasts_[column].get([&] {
    const Variable& now = *columns_[column];
    Past past;
    past.is_constant_in_series = roles_.cluster != nullptr && now.is_complete() &&
                                 is_function_of(roles_.cluster, now.values(), now.rows());
    past.follows_from_present = now.kind() == ColumnKind::kCategory;
    for (int lag = 1; lag <= roles_.lags; ++lag) {
      past.lags.add(lagged_values(now.values(), now.rows(), roles_, lag), now.kind());
      past.follows_from_present =
          past.follows_from_present &&
          is_function_of(now.values(), past.lags.values.back().data(), now.rows());
    }
    return past;
  });
}

Variables TestRows::variables(const Statement& statement) const {
  Variables found;
  const auto append = [&](const Derived& derived) {
    for (const auto& variable : derived.variables) found.push_back(variable.get());
  };
  const bool in_time = roles_.steps != nullptr;
  // What adds nothing is left out, since it could cost a term for each of thousands of levels.
  for (std::size_t place = 0; place < statement.size(); ++place) {
    const std::size_t column = statement[place];
    if (in_time && place >= 2 && past(column).is_constant_in_series) continue;
    found.push_back(columns_[column].get());
  }
  for (std::size_t place = 0; in_time && place < statement.size(); ++place) {
    const Past& earlier = past(statement[place]);
    const bool is_implied = place >= 2 && earlier.follows_from_present;
    if (!earlier.is_constant_in_series && !is_implied) append(earlier.lags);
  }
  append(series_);
  append(of_roles_);
  return found;
}

PanelBias TestRows::bias(const Statement& statement, Control& control) const {
  if (series_.variables.empty()) return {};
  std::vector<History> histories;
  Variables groups{series_.variables.front().get()};
  for (std::size_t place = 0; place < statement.size(); ++place) {
    const Past& earlier = past(statement[place]);
    if (earlier.is_constant_in_series && place < 2) return {};
    if (earlier.is_constant_in_series) continue;
    History history{columns_[statement[place]].get()};
    if (place >= 2 && earlier.follows_from_present) {
      groups.push_back(history.front());
      continue;
    }
    for (const auto& lag : earlier.lags.variables) history.push_back(lag.get());
    if (place >= 2 && history.front()->kind() == ColumnKind::kCategory) {
      groups.insert(groups.end(), history.begin(), history.end());
    } else {
      histories.push_back(std::move(history));
    }
  }
  return panel_bias(histories, groups, roles_, control);
}

Cases::Cases(Variables variables)
    : all_(std::move(variables)), size_(static_cast<double>(all_.rows())) {}

Cases::Cases(const TestRows& sample, const Statement& statement, Control& control)
    : Cases(sample.variables(statement)) {
  design_.in_time = sample.roles_.steps != nullptr;
  design_.bias = sample.bias(statement, control);
  role_count_ = sample.of_roles_.variables.size();
  std::size_t next = all_.size() - role_count_;
  if (sample.roles_.counts != nullptr) {
    design_.counts = all_[next++].values();
    size_ = std::accumulate(design_.counts, design_.counts + all_.rows(), 0.0);
  }
  if (sample.roles_.weights != nullptr) design_.weights = all_[next++].values();
  if (next < all_.size()) design_.clusters = &all_[next].ranked();
}

Variables Cases::given() const { return all_.between(2, all_.size() - role_count_); }

}  // namespace condep
