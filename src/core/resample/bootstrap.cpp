#include "core/resample/bootstrap.h"

#include <limits>
#include <utility>

#include "core/gaussian/fit/fit.h"
#include "core/moments/suspects.h"
#include "core/support/failure.h"

namespace condep {
namespace {

Sample sample_of(const Moments& moments, Control& control) {
  const bool too_few_rows = moments.n <= static_cast<double>(moments.cor.rows());
  if (too_few_rows && moments.pair_n.size() == 0) {
    return {moments.cor, std::numeric_limits<double>::quiet_NaN()};
  }
  return {moments.cor, control};
}

// What R checks of the data before a procedure that can reach the complete graph.
void require_full_rank(const Moments& moments, const Sample& sample) {
  if (sample.singular()) throw Failure("singular");
  if (moments.pair_n.size() > 0 && moments.pair_n.minCoeff() <= 0) throw Failure("unobserved_pair");
}

Replicate edges_of(const Estimate& estimate) {
  Replicate graph{estimate.graph.edges(), {}};
  graph.values.reserve(graph.edges.size());
  for (const Pair& edge : graph.edges)
    graph.values.push_back(estimate.partial_cor(edge.from, edge.to));
  return graph;
}

}  // namespace

MomentsProcedure fitting(UndirectedGraph graph) {
  return [graph = std::move(graph)](const SampleMoments& moments, RandomStream&, Control& control) {
    const Sample sample = sample_of(moments, control);
    if (graph.gap_count() == 0) require_full_rank(moments, sample);
    return edges_of(fit(sample, graph, control));
  };
}

MomentsProcedure pruning(PruneOptions options) {
  return [options = std::move(options)](const SampleMoments& moments, RandomStream&,
                                        Control& control) {
    const Sample sample = sample_of(moments, control);
    require_full_rank(moments, sample);
    return edges_of(prune(moments, sample, options, control).estimate);
  };
}

MomentsProcedure selecting(SelectOptions options) {
  // The noise of a resample makes many close calls, and exchanges would take most of the time.
  options.exchanges = false;
  return [options = std::move(options)](SampleMoments moments, RandomStream&, Control& control) {
    const Sample sample = sample_of(moments, control);
    const bool plain = Score(moments, options.score, options.gamma).gamma() == 0;
    if (sample.singular() && (plain || !copied_columns(moments.cor, control).empty()))
      throw Failure("singular");
    moments.pair_n.swap(moments.sparse_pair_n);
    return edges_of(select(moments, sample, options, control).estimate);
  };
}

}  // namespace condep
