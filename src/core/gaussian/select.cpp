#include "core/gaussian/select.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/gaussian/fit.h"
#include "core/gaussian/move_batch.h"
#include "core/gaussian/move_screen.h"
#include "core/gaussian/move_trial.h"
#include "core/gaussian/sample_size.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Outlook = MoveTrial::Outlook;

// Up to so many variables the search also starts from the complete graph, and always proves.
constexpr int kSmallSize = 30;

// Batches are fitted to this share of the smallest partial correlation that earns an edge.
constexpr double kRoughShare = 0.01;
// Batches try additions whose statistic is this share of their price, and drop an edge without a
// trial if its statistic is under that share.
constexpr double kAdditionShare = 0.6;
constexpr double kPlainDropShare = 0.3;
// A batch has room for few moves, so the rest need not be sorted.
constexpr std::size_t kCandidatesPerNode = 30;

// Batches and unequal sample sizes can go round in circles, so a pair is added only so often.
constexpr int kMostBatchAdditions = 3;
constexpr int kMostAdditions = 10;

// The effort that proof may take, and that of a refit, in visits to each node.
constexpr std::size_t kProofVisits = 400;
constexpr std::size_t kRefitVisits = 10;

// Best first. Promises within 1e-9 tie, and the order of the columns decides.
bool more_promising(const Candidate& a, const Candidate& b) {
  if (std::abs(a.promise - b.promise) > 1e-8) return a.promise > b.promise;
  return std::make_tuple(-std::round(a.promise * 1e9), a.move.edge.from, a.move.edge.to) <
         std::make_tuple(-std::round(b.promise * 1e9), b.move.edge.from, b.move.edge.to);
}

UndirectedGraph moved(UndirectedGraph graph, const std::vector<Move>& moves) {
  for (const auto& [edge, adds] : moves) {
    if (adds) {
      graph.add_edge(edge.from, edge.to);
    } else {
      graph.remove_edge(edge.from, edge.to);
    }
  }
  return graph;
}

/// Stepwise search from one start. A refit for every trial would be far too slow, so descend()
/// makes the plain moves in batches, and settle() decides the close calls exactly.
class Search {
 public:
  Search(const Moments& moments, const Sample& sample, const Score& score,
         const SelectOptions& options, UndirectedGraph start, Control& control)
      : sample_(sample),
        score_(score),
        options_(options),
        control_(control),
        size_(start.size()),
        most_degree_(sample.singular() || moments.n <= size_ ? moments.n / 3 : size_),
        screen_(sample, score, control),
        trial_(sample),
        selection_{fit(sample, std::move(start), control), {}} {}

  void descend(Progress& progress) {
    const double tolerance = kRoughShare * std::sqrt(score_.price(size_) / score_.most_rows());
    for (std::vector<Move> moves = next_batch(); !moves.empty(); moves = next_batch()) {
      std::optional<Estimate> next = after(moves, tolerance);
      while (!next && moves.size() > 1) {
        moves.resize(moves.size() / 2);
        next = after(moves, tolerance);
      }
      if (next) accept(moves, std::move(*next));
      progress.advance(static_cast<std::int64_t>(moves.size()));
    }
  }

  double score() const { return score_.per_row(estimate()); }

  Selection settle(Progress& progress) && {
    selection_.estimate =
        refit(sample_, estimate().graph, std::move(selection_.estimate.cor), control_);
    last_visit_ = trial_.visits() + kProofVisits * size_;
    while (make_exact_move()) progress.advance();
    return std::move(selection_);
  }

 private:
  const Estimate& estimate() const { return selection_.estimate; }

  // A singular sample lets the likelihood grow without bound as the graph fills. A graph whose
  // every edge had an end of low degree when it was added stays far from that.
  bool allowed(Move move, int most_additions) const {
    const auto [from, to] = move.edge;
    if (!move.adds) return !options_.kept.has_edge(from, to);
    const UndirectedGraph& graph = estimate().graph;
    if (std::min(graph.degree(from), graph.degree(to)) >= most_degree_) return false;
    const auto added = additions_.find({from, to});
    return !options_.dropped.has_edge(from, to) &&
           (added == additions_.end() || added->second < most_additions);
  }

  std::vector<Candidate> candidates(double least_share, int most_additions) {
    std::vector<Candidate> found = screen_.candidates(estimate(), least_share);
    const auto barred = [&](const Candidate& c) { return !allowed(c.move, most_additions); };
    found.erase(std::remove_if(found.begin(), found.end(), barred), found.end());
    return found;
  }

  std::vector<Move> next_batch() {
    std::vector<Candidate> found = candidates(kAdditionShare, kMostBatchAdditions);
    const auto most =
        static_cast<std::ptrdiff_t>(std::min(found.size(), kCandidatesPerNode * size_));
    std::nth_element(found.begin(), found.begin() + most, found.end(), more_promising);
    found.resize(most);
    std::sort(found.begin(), found.end(), more_promising);
    MoveBatch batch(estimate());
    for (const Candidate& candidate : found) {
      if (!batch.has_room(candidate.move)) {
        if (candidate.promise > 0) batch.defer(candidate.move);
      } else if (seems_to_improve(candidate, batch.edge_count())) {
        batch.take(candidate.move);
      }
    }
    return batch.moves();
  }

  bool seems_to_improve(const Candidate& candidate, std::size_t edges) {
    const Move move = candidate.move;
    if (!move.adds && candidate.statistic < kPlainDropShare * score_.price(edges)) return true;
    control_.check();
    const Outlook outlook = trial_.run(estimate(), move, score_.allowance(move, edges));
    return outlook == Outlook::kPromising ||
           (outlook == Outlook::kUnsettled && candidate.promise > 0);
  }

  // Returns false if no move improves the score.
  bool make_exact_move() {
    std::vector<Candidate> found = candidates(0, kMostAdditions);
    std::sort(found.begin(), found.end(), more_promising);
    selection_.proved = true;
    for (const Candidate& candidate : found) {
      const Move move = candidate.move;
      if (move.adds && !can_afford_proof()) {
        selection_.proved = false;
        continue;
      }
      control_.check();
      const double allowance = score_.allowance(move, estimate().graph.edge_count());
      if (trial_.run(estimate(), move, allowance) == Outlook::kRefuted) continue;
      ++refits_;
      std::optional<Estimate> next = after({move}, kExactTolerance);
      if (next && next->log_det - estimate().log_det < allowance) {
        accept({move}, std::move(*next));
        return true;
      }
    }
    return false;
  }

  bool can_afford_proof() const {
    return size_ <= kSmallSize || trial_.visits() + refits_ * kRefitVisits * size_ < last_visit_;
  }

  // Nothing if the moves lead to a graph without an estimate. A single such move is not tried
  // again.
  std::optional<Estimate> after(const std::vector<Move>& moves, double tolerance) {
    try {
      return refit(sample_, moved(estimate().graph, moves), estimate().cor, control_, tolerance);
    } catch (const Failure&) {
      if (moves.size() > 1) return std::nullopt;
      if (!moves[0].adds) throw;
      additions_[{moves[0].edge.from, moves[0].edge.to}] = kMostAdditions;
      return std::nullopt;
    }
  }

  void accept(const std::vector<Move>& moves, Estimate next) {
    for (const Move& move : moves) {
      if (move.adds) ++additions_[{move.edge.from, move.edge.to}];
      selection_.moves.push_back(move);
    }
    selection_.estimate = std::move(next);
  }

  const Sample& sample_;
  const Score& score_;
  const SelectOptions& options_;
  Control& control_;
  int size_;
  double most_degree_;
  MoveScreen screen_;
  MoveTrial trial_;
  Selection selection_;
  std::map<std::pair<int, int>, int> additions_;
  std::size_t refits_ = 0;
  std::size_t last_visit_ = 0;
};

}  // namespace

Selection select(const Moments& moments, const Sample& sample, const SelectOptions& options,
                 Control& control) {
  Progress progress(control, "Selecting edges", 0);
  const Score score(moments, options.score, options.gamma);
  const int size = options.kept.size();
  Search sparse(moments, sample, score, options, options.kept, control);
  sparse.descend(progress);
  if (size <= kSmallSize && size < moments.n && !sample.singular()) {
    Search dense(moments, sample, score, options, options.dropped.complement(), control);
    dense.descend(progress);
    if (dense.score() < sparse.score() - 1e-3 / moments.n) {
      Selection selection = std::move(dense).settle(progress);
      selection.from_complete = true;
      return selection;
    }
  }
  return std::move(sparse).settle(progress);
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
