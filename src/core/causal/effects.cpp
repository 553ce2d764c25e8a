#include "core/causal/effects.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/causal/average_effect.h"
#include "core/causal/instrumental.h"
#include "core/causal/path_analysis.h"
#include "core/causal/path_effects.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// With more of the cases lacking overlap, an average over them would be mostly the model's guess.
constexpr double kMostWithoutOverlap = 0.75;
// As many as the intake asks of the whole table.
constexpr double kFewestClusters = 10;
// Path analysis has a column for each level of a category, where the other fits have a mean.
constexpr double kMostIndicators = 1000;

EffectObstacle obstacle_of(const Failure& failure) {
  if (failure.kind() == "few_clusters" || failure.kind() == "lone_cluster") {
    return EffectObstacle::kFewClusters;
  }
  if (failure.kind() == "constant_column") return EffectObstacle::kConstant;
  return failure.kind() == "collinear" ? EffectObstacle::kCollinear : EffectObstacle::kFewRows;
}

NodeSet together(NodeSet nodes, const NodeSet& others) {
  nodes.insert(nodes.end(), others.begin(), others.end());
  return nodes;
}

// The logarithm of the risk with the exposure over that without. For a number it is the rate at
// which the logarithm of the mean risk grows. `mean` is the outcome's, above its lower level.
Influenced log_risk_ratio(const ExposureFit& fit, const AverageEffects& averages,
                          const Influenced& effect, double mean) {
  const double unit = fit.exposure().unit;
  Influenced ratio{kNoEstimate, {}, effect.df};
  if (fit.exposure().levels.empty()) {
    ratio.value = effect.value / mean;
    ratio.add_influence(1 / mean, effect.influence);
    ratio.add_influence(-ratio.value / mean / fit.sample().roles().total_mass(),
                        fit.outcome().values);
    return ratio;
  }
  const Influenced baseline = averages.baseline(fit.outcome(), !fit.has_one_effect()).estimate;
  const double without = mean + baseline.value;
  const double with = without + unit * effect.value;
  // Less is the rounding error of a level without events.
  if (std::min(with, without) < 1e-9 * mean) return {};
  ratio.value = std::log(with / without) / unit;
  ratio.add_influence(1 / with, effect.influence);
  ratio.add_influence((1 / with - 1 / without) / unit, baseline.influence);
  return ratio;
}

class EffectTable {
 public:
  EffectTable(const EffectPlan& plan, const std::vector<Path>& paths, const EffectRequest& request,
              Table table, Control& control)
      : plan_(plan),
        paths_(paths),
        request_(request),
        table_(std::move(table)),
        control_(control),
        x_(plan.total.from),
        y_(plan.total.to),
        by_level_(has_levels(x_, request.flexible)) {}

  std::vector<EffectRow> rows() {
    const bool may_fail = request_.within.column < 0;
    // Path analysis may give the adjusted and the crude effect on its way.
    const bool parts_first = uses_likelihood();
    const auto parts = [&] {
      if (!request_.parts) return;
      attempt({EffectType::kTotal, EffectType::kDirect, EffectType::kIndirect}, false,
              [&] { add_parts(); });
    };
    if (parts_first) parts();
    if (!request_.adjusting) rows_.push_back({EffectType::kAdjusted});
    if (!has_row(EffectType::kAdjusted)) {
      attempt({EffectType::kAdjusted}, may_fail, [&] { add_adjusted(); });
    }
    if (!parts_first) parts();
    if (!has_row(EffectType::kCrude)) attempt({EffectType::kCrude}, may_fail, [&] { add_crude(); });
    if (plan_.instruments && !plan_.edges.empty() && !by_level_) {
      attempt({EffectType::kInstrumental}, false, [&] { add_instrumental(); });
    }
    std::stable_sort(rows_.begin(), rows_.end(),
                     [](const EffectRow& a, const EffectRow& b) { return a.type < b.type; });
    return std::move(rows_);
  }

 private:
  template <class Step>
  void attempt(std::initializer_list<EffectType> types, bool may_fail, const Step& step) {
    const std::size_t before = rows_.size();
    try {
      step();
    } catch (const Failure& failure) {
      if (may_fail) throw;
      rows_.resize(before);
      for (const EffectType type : types) {
        rows_.push_back({type});
        rows_.back().obstacle = obstacle_of(failure);
      }
    }
  }

  // Whether the node has more levels than `most`. Codes run from 1 without gaps.
  bool has_levels(int node, bool even_ordered, double most = 2) const {
    const double* codes = table_.columns[node];
    const ColumnKind kind = table_.kinds[node];
    return (kind == ColumnKind::kCategory || (even_ordered && kind == ColumnKind::kOrdered)) &&
           std::any_of(codes, codes + table_.rows, [=](double code) { return code > most; });
  }

  bool is_classical(const EffectSample& sample) const {
    return !request_.flexible && sample.is_simple();
  }

  // A sample, and the choice of terms on it.
  struct Rows {
    Rows(const EffectTable& owner, const NodeSet& nodes, bool lags_mediators = true)
        : sample(owner.table_, together({owner.x_, owner.y_}, nodes),
                 lags_mediators ? owner.plan_.mediators : NodeSet{}, owner.request_.within,
                 owner.control_),
          confounding(sample, owner.request_.flexible, owner.control_) {
      if (sample.roles().has_clusters() && sample.roles().units() < kFewestClusters) {
        throw Failure("few_clusters");
      }
    }
    EffectSample sample;
    Confounding confounding;
  };

  EffectRow row_of(EffectType type, const ExposureFit& fit, std::size_t contrast) const {
    EffectRow row{type};
    row.cases = fit.sample().roles().cases();
    const std::vector<double>& levels = fit.exposure().levels;
    if (!levels.empty()) {
      row.level = levels[contrast + 1];
      row.reference = levels[0];
    }
    return row;
  }

  // The same, with an obstacle if the levels cannot be compared.
  EffectRow row_of(EffectType type, const ExposureFit& fit, const AverageEffects& averages,
                   std::size_t contrast) const {
    const bool is_number = fit.exposure().levels.empty();
    if (is_number && !fit.is_estimable()) throw Failure("collinear", {x_});
    EffectRow row = row_of(type, fit, contrast);
    row.without_overlap = averages.without_overlap(contrast);
    if (!fit.is_estimable() ||
        (request_.flexible && !is_number && row.without_overlap > kMostWithoutOverlap)) {
      row.obstacle = EffectObstacle::kOverlap;
    }
    return row;
  }

  EffectSize size_of(const Average& average, const ExposureFit& fit) const {
    const EffectSample& sample = fit.sample();
    const double leverage = sample.sum(average.lever, average.lever);
    if (is_classical(sample)) {
      const Series& noise = fit.outcome().residuals;
      const double df = fit.residual_df();
      return {average.estimate.value, std::sqrt(sample.sum(noise, noise) / df * leverage), df};
    }
    EffectSize size = sample.size_of(average.estimate);
    const std::vector<double> outcomes = sample.levels(y_, 2);
    if (request_.flexible && !outcomes.empty() && !sample.roles().has_clusters()) {
      // A few rows without an event would give a variance of 0. Half an event and half a non-event
      // more, as in Agresti and Caffo (2000), move it towards that of an even chance.
      const Series totals = sample.roles().unit_totals(average.lever.data(), false);
      const double most = inner(totals, totals) * std::pow(outcomes[1] - outcomes[0], 2) / 4;
      const double variance = size.std_error * size.std_error;
      size.std_error = std::sqrt(variance + 2 * std::max(most - variance, 0.0) / (size.df + 1));
    }
    return size;
  }

  void add_adjusted() {
    Rows rows(*this, *request_.adjusting);
    const EffectSample& sample = rows.sample;
    const ExposureFit fit(rows.confounding, x_, by_level_, y_, *request_.adjusting);
    const AverageEffects averages(fit, control_);
    const std::vector<double> outcomes = sample.levels(y_, 2);
    for (std::size_t contrast = 0; contrast < fit.contrasts(); ++contrast) {
      EffectRow row = row_of(EffectType::kAdjusted, fit, averages, contrast);
      EffectRow ratio = row_of(EffectType::kRiskRatio, fit, contrast);
      if (row.obstacle == EffectObstacle::kNone) {
        const Average average = averages.effect(contrast);
        const Series& noise = fit.outcome().residuals;
        row.size = size_of(average, fit);
        // Under least squares this is t / sqrt(df); see Chernozhukov and others (2022).
        row.strength =
            std::abs(row.size.estimate) /
            std::sqrt(sample.sum(noise, noise) * sample.sum(average.lever, average.lever));
        row.residual_df = fit.residual_df();
        if (!outcomes.empty()) {
          const double mean = sample.mean(sample.indicator(y_, outcomes[1]));
          ratio.size = sample.size_of(
              log_risk_ratio(fit, averages, average.estimate, mean * (outcomes[1] - outcomes[0])));
          if (std::isnan(ratio.size.estimate)) ratio.obstacle = EffectObstacle::kNoRisk;
        }
      }
      adjusted_.push_back(row);
      rows_.push_back(row);
      if (!outcomes.empty()) rows_.push_back(ratio);
    }
  }

  void add_crude() {
    Rows rows(*this, {}, false);
    const ExposureFit fit(rows.confounding, x_, by_level_, y_, {}, false);
    const AverageEffects averages(fit, control_);
    for (std::size_t contrast = 0; contrast < fit.contrasts(); ++contrast) {
      rows_.push_back(row_of(EffectType::kCrude, fit, contrast));
      if (fit.is_estimable()) rows_.back().size = size_of(averages.effect(contrast), fit);
    }
  }

  void add_instrumental() {
    const InstrumentSet& set = *plan_.instruments;
    Rows rows(*this, together(set.instruments, set.given));
    const InstrumentalEffect effect = instrumental_effect(rows.confounding, x_, y_, set);
    rows_.push_back({EffectType::kInstrumental, effect.size});
    rows_.back().cases = rows.sample.roles().cases();
    rows_.back().strength = effect.strength;
  }

  // `like` has what the rows share. A path that is the only direct or indirect one has that effect.
  void add_split(const EffectRow& like, const EffectSplit& split) {
    const auto add = [&](EffectType type, const EffectSize& size) {
      rows_.push_back(like);
      rows_.back().type = type;
      rows_.back().size = size;
    };
    add(EffectType::kTotal, split.total);
    add(EffectType::kDirect, split.direct);
    add(EffectType::kIndirect, split.indirect);
    const std::size_t other_edges = plan_.edges.size() - (has_direct_edge() ? 1 : 0);
    for (std::size_t i = 0; i < split.paths.size(); ++i) {
      const std::size_t steps = paths_[i].steps.size();
      add(EffectType::kPath,
          steps == 1 ? split.direct : (steps == other_edges ? split.indirect : split.paths[i]));
    }
  }

  bool has_direct_edge() const {
    return std::any_of(plan_.edges.begin(), plan_.edges.end(),
                       [&](const Slope& edge) { return edge.from == x_ && edge.to == y_; });
  }

  bool has_row(EffectType type) const {
    return std::any_of(rows_.begin(), rows_.end(),
                       [&](const EffectRow& row) { return row.type == type; });
  }

  bool has_levelled_mediator(bool even_ordered) const {
    return std::any_of(plan_.mediators.begin(), plan_.mediators.end(),
                       [&](int node) { return has_levels(node, even_ordered); });
  }

  // Whether each edge of the paths has one number for its effect.
  bool has_slopes() const { return !by_level_ && !has_levelled_mediator(false); }

  bool uses_likelihood() const {
    const Roles& roles = table_.roles;
    if (request_.flexible || roles.weights || roles.cluster || roles.steps) return false;
    const NodeSet nodes = regression_nodes(plan_);
    return has_slopes() && std::none_of(nodes.begin(), nodes.end(), [&](int node) {
             return has_levels(node, false, kMostIndicators);
           });
  }

  void add_path_analysis(EffectRow like, const EffectSample& sample) {
    const PathAnalysis analysis = path_analysis(plan_, paths_, sample, control_);
    add_split(like, analysis.split);
    // Other rows may serve the two slopes, and levels call for more than a slope.
    const auto is_number = [&](int node) { return sample.levels(node, 2).empty(); };
    if (sample.rows() < table_.rows || !is_number(x_) || !is_number(y_)) return;
    like.type = EffectType::kCrude;
    like.size = analysis.crude;
    rows_.push_back(like);
    if (std::isnan(analysis.free_share) ||
        request_.adjusting != covariates_of(plan_, plan_.total)) {
      return;
    }
    like.type = EffectType::kAdjusted;
    const EffectSize& size = like.size = analysis.adjusted;
    like.without_overlap = 1 - analysis.free_share;
    like.strength = std::abs(size.estimate / size.std_error) / std::sqrt(size.df);
    like.residual_df = size.df;
    rows_.push_back(like);
  }

  void add_parts() {
    constexpr EffectSize kNone{0, 0};
    if (plan_.edges.empty()) return add_split({}, {kNone, kNone, kNone, {}});
    if (plan_.edges.size() == 1 && !uses_likelihood()) {
      for (EffectRow row : adjusted_.empty() ? std::vector<EffectRow>(1) : adjusted_) {
        row.strength = row.without_overlap = kNoEstimate;
        add_split(row, {row.size, row.size, kNone, {has_slopes() ? paths_.size() : 0, row.size}});
      }
      return;
    }

    Rows rows(*this, regression_nodes(plan_));
    EffectRow like;
    like.cases = rows.sample.roles().cases();
    if (uses_likelihood()) return add_path_analysis(like, rows.sample);

    std::optional<ExposureFit> total;
    std::optional<AverageEffects> averages;
    if (plan_.total.regression != Slope::kUnidentified) {
      total.emplace(rows.confounding, x_, by_level_, y_, covariates_of(plan_, plan_.total));
      averages.emplace(*total, control_);
    }
    PathEffects by_path;
    if (has_slopes()) {
      const bool has_total = total && total->is_estimable();
      by_path = path_effects(plan_, paths_, rows.confounding,
                             has_total ? averages->effect(0).estimate : Influenced{});
      // A step from level to level is no small change, so the chain rule holds for straight lines.
      const bool has_steps = !rows.sample.levels(x_, 2).empty() || has_levelled_mediator(true);
      if (by_path.is_straight || !has_steps || !plan_.mediators_give_direct) {
        return add_split(like, by_path.split);
      }
    }
    if (!total) return add_split(like, {});
    add_natural_effects(rows.confounding, *total, *averages, by_path.split.paths);
  }

  void add_natural_effects(Confounding& confounding, const ExposureFit& total_fit,
                           const AverageEffects& totals, const std::vector<EffectSize>& paths) {
    const EffectSample& sample = confounding.sample();
    std::optional<ExposureFit> fit;
    std::optional<AverageEffects> directs;
    if (plan_.mediators_give_direct) {
      fit.emplace(confounding, x_, by_level_, y_,
                  together(covariates_of(plan_, plan_.total), plan_.mediators));
      directs.emplace(*fit, control_);
    }
    for (std::size_t contrast = 0; contrast < total_fit.contrasts(); ++contrast) {
      EffectRow like = row_of(EffectType::kTotal, total_fit, totals, contrast);
      EffectSplit split{{}, {}, {}, paths};
      if (like.obstacle == EffectObstacle::kNone) {
        const Average total = totals.effect(contrast);
        split.total = size_of(total, total_fit);
        if (fit) like = row_of(EffectType::kDirect, *fit, *directs, contrast);
        if (fit && like.obstacle == EffectObstacle::kNone) {
          const Average direct = directs->direct_effect(contrast, totals);
          split.direct = size_of(direct, *fit);
          split.indirect = sample.size_of(total.estimate.plus(-1, direct.estimate));
        }
        if (!has_direct_edge()) {
          // The total is the diagram's, so it differs from the adjusted one if the edge is missed.
          if (std::isnan(split.indirect.estimate)) split.indirect = split.total;
          split = {split.indirect, {0, 0}, split.indirect, paths};
        }
      }
      add_split(like, split);
    }
  }

  const EffectPlan& plan_;
  const std::vector<Path>& paths_;
  const EffectRequest& request_;
  Table table_;
  Control& control_;
  int x_;
  int y_;
  bool by_level_;
  std::vector<EffectRow> adjusted_;
  std::vector<EffectRow> rows_;
};

}  // namespace

std::array<double, 11> EffectRow::numbers() const {
  const auto code = [](auto value) { return static_cast<double>(value) + 1; };
  return {code(type), size.estimate,  size.std_error,  size.df,  level,      reference,
          cases,      code(obstacle), without_overlap, strength, residual_df};
}

std::vector<EffectRow> estimate_effects(const EffectPlan& plan, const std::vector<Path>& paths,
                                        const EffectRequest& request, const Table& data,
                                        const NodeSet& owners, int nodes, Control& control) {
  Table table{data.rows, std::vector<const double*>(nodes), std::vector<ColumnKind>(nodes)};
  table.roles = data.roles;
  for (std::size_t j = 0; j < owners.size(); ++j) {
    table.columns[owners[j]] = data.columns[j];
    table.kinds[owners[j]] = data.kinds[j];
  }
  return EffectTable(plan, paths, request, std::move(table), control).rows();
}

}  // namespace condep
