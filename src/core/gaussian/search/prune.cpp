#include "core/gaussian/search/prune.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/gaussian/fit/tracked_fit.h"
#include "core/gaussian/search/edge_ranking.h"
#include "core/moments/sample_size.h"
#include "core/support/distributions.h"

namespace condep {
namespace {

// Steps are fitted this far, and further whenever a choice or a test is in doubt. Their partial
// correlations are then right to 1e-5, and their deviances to about 2e-7 for each variable.
double step_tolerance(int size, double n) {
  constexpr int kMostExactSize = 15;  // Exact steps then take no time that anyone would notice.
  if (size <= kMostExactSize) return kExactTolerance;
  return std::clamp(4e-4 / std::sqrt(n), kExactTolerance, 1e-5);
}

class Pruner {
 public:
  Pruner(const Moments& moments, const Sample& sample, const PruneOptions& options,
         Control& control)
      : moments_(moments),
        sample_(sample),
        options_(options),
        control_(control),
        tolerance_(step_tolerance(options.start.size(), moments.n)),
        fit_(options.start, sample.cor, control),
        trial_(fit_),
        all_gaps_(moments, options.start),
        dropped_(moments) {}

  Pruning run() && {
    fit_.refine(kExactTolerance);
    start_log_det_ = fit_.estimate().log_det;
    std::vector<Pair> untried;
    for (const Pair& edge : options_.start.edges()) {
      if (!options_.kept.has_edge(edge.from, edge.to)) untried.push_back(edge);
    }
    std::vector<PruneStep> steps;
    steps.reserve(untried.size());
    Progress progress(control_, "Pruning", static_cast<double>(untried.size()));
    EdgeRanking ranking(moments_, options_.max_pcor, fit_, trial_, control_);
    while (const auto next = options_.rank_by_deviance ? ranking.by_deviance(untried, tolerance_)
                                                       : ranking.by_partial_cor(untried)) {
      steps.push_back(try_edge(untried[*next]));
      untried.erase(untried.begin() + static_cast<std::ptrdiff_t>(*next));
      progress.advance();
    }
    return {std::move(fit_).finish(), std::move(steps)};
  }

 private:
  PruneStep try_edge(Pair edge) {
    const Estimate& before = fit_.estimate();
    if (!options_.allow_isolated &&
        std::min(before.graph.degree(edge.from), before.graph.degree(edge.to)) == 1) {
      const double none = std::numeric_limits<double>::quiet_NaN();
      return {edge, Verdict::kWouldIsolate, before.partial_cor(edge.from, edge.to), none, none,
              none};
    }
    trial_.copy(fit_);
    trial_.drop_edge(edge);
    trial_.refine(tolerance_);
    const double error = log_det_error(before.graph.size(), tolerance_);
    PruneStep step = judge(edge, 0);
    if (judge(edge, step.verdict == Verdict::kAccepted ? error : -error).verdict != step.verdict) {
      fit_.refine(kExactTolerance);
      trial_.refine(kExactTolerance);
      step = judge(edge, 0);
    }
    if (step.verdict == Verdict::kAccepted) {
      fit_.swap(trial_);
      all_gaps_ = all_gaps_.with(edge);
      dropped_ = dropped_.with(edge);
    }
    return step;
  }

  // The tests of the trial, were its log determinant higher by `shift`.
  PruneStep judge(Pair edge, double shift) const {
    const Estimate& before = fit_.estimate();
    const Estimate& after = trial_.estimate();
    const auto rise = [&](double from) { return std::max(after.log_det + shift - from, 0.0); };
    PruneStep step{edge,
                   Verdict::kAccepted,
                   before.partial_cor(edge.from, edge.to),
                   all_gaps_.with(edge).n() * rise(sample_.log_det),
                   dropped_.with(edge).n() * rise(start_log_det_),
                   pair_size(moments_, edge) * rise(before.log_det)};
    const auto dropped =
        static_cast<double>(options_.start.edge_count() - after.graph.edge_count());
    if (chi_square_tail(step.step_deviance, 1) <= options_.alpha) {
      step.verdict = Verdict::kStepTestFailed;
    } else if (options_.tests_against_start &&
               chi_square_tail(step.start_deviance, dropped) <= options_.alpha) {
      step.verdict = Verdict::kModelTestFailed;
    }
    return step;
  }

  const Moments& moments_;
  const Sample& sample_;
  const PruneOptions& options_;
  Control& control_;
  double tolerance_;
  TrackedFit fit_;
  TrackedFit trial_;
  GapsSize all_gaps_;
  GapsSize dropped_;
  double start_log_det_ = 0;
};

}  // namespace

Pruning prune(const Moments& moments, const Sample& sample, const PruneOptions& options,
              Control& control) {
  return Pruner(moments, sample, options, control).run();
}

}  // namespace condep
