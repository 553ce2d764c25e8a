#include "core/gaussian/search/select.h"

#include <cmath>
#include <utility>

#include "core/gaussian/fit/fit.h"
#include "core/gaussian/search/search.h"
#include "core/moments/sample_size.h"

namespace condep {
namespace {

// Up to so many variables the search also starts from the complete graph, and always proves.
constexpr int kSmallSize = 30;

// The second start must win by more than rounding could explain.
constexpr double kClearWin = 1e-6;

}  // namespace

Selection select(const Moments& moments, const Sample& sample, const SelectOptions& options,
                 Control& control) {
  Progress progress(control, "Selecting edges", 0);
  const Score score(moments, options.score, options.gamma);
  const bool small = options.kept.size() <= kSmallSize;
  const auto search_from = [&](UndirectedGraph start) {
    return Search(sample, score, options, std::move(start), control).run(small, progress);
  };
  Selection sparse = search_from(options.kept);
  if (!small || sample.singular() || moments.n <= options.kept.size()) return sparse;
  Selection dense = search_from(options.dropped.complement());
  const double lead = score.per_row(sparse.estimate) - score.per_row(dense.estimate);
  return lead * moments.n > kClearWin ? std::move(dense) : std::move(sparse);
}

std::vector<MoveEffect> replay(const Moments& moments, const Sample& sample, UndirectedGraph graph,
                               const std::vector<Move>& moves, Control& control) {
  Progress progress(control, "Refitting each step", static_cast<double>(moves.size()));
  Estimate before = fit(sample, std::move(graph), control);
  std::vector<MoveEffect> effects;
  for (const Move& move : moves) {
    Estimate after = refit(sample, moved(before.graph, {move}), before.cor, control);
    effects.push_back({(move.adds ? after : before).partial_cor(move.edge.from, move.edge.to),
                       GapsSize(moments, after.graph).n() * (after.log_det - sample.log_det),
                       pair_size(moments, move.edge) * std::abs(after.log_det - before.log_det)});
    before = std::move(after);
    progress.advance();
  }
  return effects;
}

}  // namespace condep
