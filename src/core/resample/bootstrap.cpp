#include "core/resample/bootstrap.h"

#include <limits>
#include <utility>

#include "core/gaussian/fit/fit.h"
#include "core/support/failure.h"
#include "core/support/parallel.h"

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

bool has_copies(const Eigen::MatrixXd& cor) {
  return (cor.array().abs() > 1 - kSingularVariance).count() > cor.rows();
}

}  // namespace

Procedure fitting(UndirectedGraph graph) {
  return [graph = std::move(graph)](const SampleMoments& moments, Control& control) {
    const Sample sample = sample_of(moments, control);
    if (graph.gap_count() == 0) require_full_rank(moments, sample);
    return fit(sample, graph, control);
  };
}

Procedure pruning(PruneOptions options) {
  return [options = std::move(options)](const SampleMoments& moments, Control& control) {
    const Sample sample = sample_of(moments, control);
    require_full_rank(moments, sample);
    return prune(moments, sample, options, control).estimate;
  };
}

Procedure selecting(SelectOptions options) {
  // The noise of a resample makes many close calls, and exchanges would take most of the time.
  options.exchanges = false;
  return [options = std::move(options)](SampleMoments moments, Control& control) {
    const Sample sample = sample_of(moments, control);
    const bool plain = Score(moments, options.score, options.gamma).gamma() == 0;
    if (sample.singular() && (plain || has_copies(moments.cor))) throw Failure("singular");
    moments.pair_n.swap(moments.sparse_pair_n);
    return select(moments, sample, options, control).estimate;
  };
}

std::vector<Replicate> bootstrap(const Resampler& resampler, const Procedure& procedure,
                                 std::uint64_t seed, std::size_t first, std::size_t count,
                                 Control& control) {
  std::vector<Replicate> replicates(count);
  Progress progress(control, "Resampling", static_cast<double>(count));
  // The cost of a resample is unknown, and even two may take minutes.
  const int workers = control.workers(count, std::numeric_limits<double>::infinity());
  parallel_for(control, count, workers, [&](std::size_t task, int) {
    Replicate& replicate = replicates[task];
    RandomStream random(seed, first + task);
    try {
      const Estimate estimate = procedure(resampler(first + task, random, control), control);
      replicate.edges = estimate.graph.edges();
      replicate.partial_cors.reserve(replicate.edges.size());
      for (const Pair& edge : replicate.edges) {
        replicate.partial_cors.push_back(estimate.partial_cor(edge.from, edge.to));
      }
    } catch (const Failure& failure) {
      replicate.failure = failure.kind();
    }
    progress.advance();
  });
  return replicates;
}

}  // namespace condep
