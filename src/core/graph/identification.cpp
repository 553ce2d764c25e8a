#include "core/graph/identification.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/graph/adjustment.h"

namespace condep {
namespace {

/// The edges into a node come one after another, and often share their regression.
int add_regression(std::vector<Regression>& regressions, int response, NodeSet regressors) {
  if (regressions.empty() || regressions.back().response != response ||
      regressions.back().regressors != regressors) {
    regressions.push_back({response, std::move(regressors)});
  }
  return static_cast<int>(regressions.size()) - 1;
}

}  // namespace

EffectPlan plan_effect(const MixedGraph& graph, int x, int y, const NodeSet& latent,
                       const NodeSet& selected, Control& control) {
  EffectPlan plan;
  plan.is_plain = latent.empty() && selected.empty() && !graph.has_step(Step::kBidirected);
  NodeFlags unusable = flags_of(latent, graph.size());
  for (const int node : selected) unusable[node] = true;

  const auto by_adjustment = [&](int from, int to, Effect effect) -> Slope {
    if (unusable[from] || unusable[to]) return {from, to};
    std::optional<NodeSet> set =
        Adjustment(graph, {from}, {to}, effect, control).optimal(selected, latent);
    if (!set) return {from, to};
    set->insert(std::upper_bound(set->begin(), set->end(), from), from);
    return {from, to, add_regression(plan.regressions, to, std::move(*set))};
  };

  const NodeFlags causal = causal_nodes(graph, {x}, {y});
  for (int rank = 0; rank < graph.size(); ++rank) {
    const int node = graph.node_at(rank);
    if (!causal[node]) continue;
    const NodeSet parents = graph.parents(node).to_set();
    const int own = plan.is_plain ? add_regression(plan.regressions, node, parents) : 0;
    for (const int parent : parents) {
      if (parent != x && !causal[parent]) continue;
      control.check();
      plan.edges.push_back(plan.is_plain ? Slope{parent, node, own}
                                         : by_adjustment(parent, node, Effect::kDirect));
    }
  }
  plan.total = by_adjustment(x, y, Effect::kTotal);
  for (const int node : nodes_of(causal)) {
    if (node != y && !unusable[node]) plan.mediators.push_back(node);
  }
  if (plan.total.regression == Slope::kUnidentified) {
    plan.instruments = joint_instruments(graph, x, y, latent, selected, control);
    return plan;
  }
  NodeSet given = plan.regressions[plan.total.regression].regressors;
  given.erase(std::find(given.begin(), given.end(), x));
  given.insert(given.end(), plan.mediators.begin(), plan.mediators.end());
  plan.mediators_give_direct =
      plan.is_plain || Adjustment(graph, {x}, {y}, Effect::kDirect, control).is_valid(given);
  return plan;
}

NodeSet regression_nodes(const EffectPlan& plan) {
  NodeSet nodes = plan.mediators_give_direct ? plan.mediators : NodeSet{};
  nodes.insert(nodes.end(), {plan.total.from, plan.total.to});
  for (const Regression& regression : plan.regressions) {
    nodes.insert(nodes.end(), regression.regressors.begin(), regression.regressors.end());
    nodes.push_back(regression.response);
  }
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

}  // namespace condep
