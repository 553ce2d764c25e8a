#include "core/gaussian/search/select.h"

#include <cmath>
#include <utility>

#include "core/gaussian/canonical_order.h"
#include "core/gaussian/fit/fit.h"
#include "core/gaussian/search/search.h"
#include "core/moments/sample_size.h"
#include "core/support/failure.h"

namespace condep {
namespace {

// Up to so many variables the search also starts from the complete graph, and always proves.
constexpr int kSmallSize = 30;

// The second start must win by more than the error of two rough fits could explain.
constexpr double kClearWin = 0.1;

Selection select_in_order(const Moments& moments, const Sample& sample,
                          const SelectOptions& options, Control& control) {
  Progress progress(control, "Selecting edges", 0);
  const Score score(moments, options.score, options.gamma);
  const bool small = options.kept.size() <= kSmallSize;
  Search sparse(sample, score, options, options.kept, control);
  sparse.descend(progress);
  Search* best = &sparse;
  std::optional<Search> dense;
  if (small && !sample.singular() && moments.n > options.kept.size()) {
    dense.emplace(sample, score, options, options.dropped.complement(), control).descend(progress);
    const double lead = score.per_row(sparse.estimate()) - score.per_row(dense->estimate());
    if (lead * moments.n > kClearWin) best = &*dense;
  }
  if (options.exchanges) best->exchange_edges(progress);
  return std::move(*best).finish(small, progress);
}

}  // namespace

Selection select(const Moments& moments, const Sample& sample, const SelectOptions& options,
                 Control& control) {
  const CanonicalOrder order(moments.cor);
  const Moments ordered{order.apply(moments.cor), moments.n, order.apply(moments.pair_n)};
  const SelectOptions constraints{options.score, options.gamma, order.apply(options.kept),
                                  order.apply(options.dropped), options.exchanges};
  Selection found;
  try {
    found = select_in_order(ordered, Sample(ordered.cor, sample.log_det), constraints, control);
  } catch (const Failure& failure) {
    std::vector<int> nodes = failure.indices();
    for (int& node : nodes) node = order.undo(node);
    throw Failure(failure.kind(), nodes);
  }
  Estimate& estimate = found.estimate;
  estimate.graph = order.undo(estimate.graph);
  estimate.cor = order.undo(estimate.cor);
  estimate.precision = order.undo(estimate.precision);
  for (Move& move : found.moves) move.edge = order.undo(move.edge);
  return found;
}

std::vector<MoveEffect> replay(const Moments& moments, const Sample& sample, UndirectedGraph graph,
                               const std::vector<Pair>& pairs, Control& control) {
  Progress progress(control, "Refitting each step", static_cast<double>(pairs.size()));
  Estimate before = fit(sample, std::move(graph), control);
  std::vector<MoveEffect> effects;
  for (const Pair& pair : pairs) {
    const Move move{pair, !before.graph.has_edge(pair.from, pair.to)};
    Estimate after = refit(sample, moved(before.graph, {move}), before.cor, control);
    effects.push_back({move.adds,
                       (move.adds ? after : before).partial_cor(move.edge.from, move.edge.to),
                       GapsSize(moments, after.graph).n() * (after.log_det - sample.log_det),
                       pair_size(moments, move.edge) * std::abs(after.log_det - before.log_det)});
    before = std::move(after);
    progress.advance();
  }
  return effects;
}

}  // namespace condep
