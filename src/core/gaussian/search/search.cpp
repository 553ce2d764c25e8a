#include "core/gaussian/search/search.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/gaussian/fit/fit.h"
#include "core/gaussian/search/exchange.h"
#include "core/gaussian/search/move_batch.h"
#include "core/linalg/dense.h"
#include "core/support/failure.h"

namespace condep {
namespace {

using Outlook = MoveTrial::Outlook;

constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

// Batches are fitted to this share of the weakest partial correlation that earns an edge, and may
// seem to worsen the score by so much before they are refused.
constexpr double kRoughShare = 0.04;
constexpr double kRoughError = 1;

// Within a pass over the close calls, moves are fitted this far. The error in log det W is of
// second order: at most so many squared tolerances for each pair. A closer call is fitted exactly.
constexpr double kStepTolerance = 1e-6;
constexpr double kLogDetPerPair = 10;

// Batches try an addition whose statistic is this share of its price or more, and drop an edge
// without a trial if its statistic is under that share.
constexpr double kAdditionShare = 0.6;
constexpr double kPlainDropShare = 0.2;

// A batch has room for few moves, so the other candidates need not be sorted.
constexpr std::size_t kCandidatesPerNode = 30;

// Batches shrink when one gains less than this share of its promise, and grow above that one.
constexpr double kPoorYield = 0.25;
constexpr double kGoodYield = 0.5;

// Rough fits can lead round in circles, and so, very rarely, can unequal sample sizes.
constexpr int kMostBatchTries = 6;
constexpr int kMostTries = 30;

// The effort that may go into additions that turn out not to work, and that of a refit, in visits
// to each node. An addition is likely if its statistic is above its price.
constexpr std::size_t kLikelyPatience = 2000;
constexpr std::size_t kUnlikelyPatience = 400;
constexpr std::size_t kRefitVisits = 10;

// A round of exchanges costs the cube of the number of edges, and ends when the model has been
// wrong so often. Later rounds find little (bench/studies/search-order.R).
constexpr std::size_t kMostExchangeSize = 100;
constexpr int kMostRounds = 4;
constexpr int kMostInVain = 5;
// Exchanges are fitted to this share of the rough tolerance, and must gain more than that can hide.
constexpr double kExchangeShare = 0.1;
constexpr double kLeastExchangeGain = 0.01;

// Promises within 1e-9 tie, and the order of the variables decides.
constexpr auto kMorePromising = [](const Candidate& a, const Candidate& b) {
  if (std::abs(a.promise - b.promise) > 1e-8) return a.promise > b.promise;
  return std::make_tuple(-std::round(a.promise * 1e9), a.move.edge.from, a.move.edge.to) <
         std::make_tuple(-std::round(b.promise * 1e9), b.move.edge.from, b.move.edge.to);
};

double most_degree(const Sample& sample, double n) {
  const auto size = static_cast<double>(sample.cor.rows());
  return sample.singular() || n <= size ? n / kRowsPerNeighbour : size;
}

}  // namespace

Search::Search(const Sample& sample, const Score& score, const SelectOptions& options,
               UndirectedGraph start, Control& control)
    : sample_(sample),
      score_(score),
      options_(options),
      control_(control),
      size_(start.size()),
      most_degree_(most_degree(sample, score.n())),
      screen_(sample, score, control),
      trial_(sample),
      selection_{fit(sample, std::move(start), control), {}} {
  trial_.start_from(estimate());
}

Selection Search::finish(bool must_prove, Progress& progress) && {
  do {
    refine_estimate();
  } while (make_exact_moves(must_prove, progress));
  selection_.proved = selection_.proved && all_fitted_;
  return std::move(selection_);
}

// The best `most` of them, best first.
std::vector<Candidate> Search::candidates(double least_share, int most_tries, std::size_t most) {
  std::vector<Candidate> found = screen_.candidates(estimate(), least_share);
  const auto barred = [&](const Candidate& each) { return !allowed(each.move, most_tries); };
  found.erase(std::remove_if(found.begin(), found.end(), barred), found.end());
  if (found.size() > most) {
    const auto end = found.begin() + static_cast<std::ptrdiff_t>(most);
    std::nth_element(found.begin(), end, found.end(), kMorePromising);
    found.resize(most);
  }
  std::sort(found.begin(), found.end(), kMorePromising);
  return found;
}

bool Search::allowed(Move move, int most_tries) const {
  const auto [from, to] = move.edge;
  const auto tried = tries_.find({from, to});
  if (tried != tries_.end() && tried->second >= most_tries) return false;
  if (!move.adds) return !options_.kept.has_edge(from, to);
  const UndirectedGraph& graph = estimate().graph;
  return std::min(graph.degree(from), graph.degree(to)) < most_degree_ &&
         !options_.dropped.has_edge(from, to);
}

// Where a few factors drive every column, moves far apart in the graph still mend the same misfit.
// Batches then yield less than they promise, and so they shrink.
void Search::descend(Progress& progress) {
  std::size_t most_moves = kAll;
  for (auto batch = next_batch(most_moves); !batch.empty(); batch = next_batch(most_moves)) {
    double yield = try_batch(batch);
    while (yield < 0 && batch.size() > 1) {
      most_moves = batch.size() / 2;
      batch.resize(most_moves);
      yield = try_batch(batch);
    }
    if (yield < kPoorYield) most_moves = (batch.size() + 1) / 2;
    if (yield > kGoodYield && batch.size() == most_moves) most_moves *= 2;
    progress.advance(static_cast<std::int64_t>(batch.size()));
  }
}

std::vector<Candidate> Search::next_batch(std::size_t most_moves) {
  MoveBatch batch(estimate());
  for (const Candidate& candidate :
       candidates(kAdditionShare, kMostBatchTries, kCandidatesPerNode * size_)) {
    if (!batch.has_room(candidate.move)) {
      if (candidate.promise > 0) batch.defer(candidate.move);
    } else if (seems_to_improve(candidate, batch.edge_count())) {
      batch.take(candidate);
      if (batch.taken().size() == most_moves) break;
    }
  }
  return batch.taken();
}

bool Search::seems_to_improve(const Candidate& candidate, std::size_t edges) {
  const Move move = candidate.move;
  if (!move.adds && candidate.statistic < kPlainDropShare * score_.price(edges)) return true;
  control_.check();
  const Outlook outlook = trial_.run(move, score_.allowance(move, edges));
  return outlook == Outlook::kUnsettled ? candidate.promise > 0 : outlook == Outlook::kPromising;
}

// Makes the moves and returns the share of their promise that they gained, or refuses them and
// returns a negative number.
double Search::try_batch(const std::vector<Candidate>& batch) {
  std::vector<Move> moves;
  std::size_t edges = estimate().graph.edge_count();
  double allowance = 0;
  double promised = 0;
  for (const Candidate& candidate : batch) {
    const Move move = candidate.move;
    moves.push_back(move);
    allowance += score_.allowance(move, edges);
    promised += std::max(candidate.promise, kRoughError) / score_.rows(move.edge);
    edges = move.adds ? edges + 1 : edges - 1;
  }
  copy_square(estimate().cor, next_.cor, control_);
  if (refit_next(moves, rough_tolerance())) {
    settle_near({allowance + kRoughError / score_.most_rows(), allowance - kPoorYield * promised,
                 allowance - kGoodYield * promised});
    const double gained = allowance - rise();
    if (gained * score_.most_rows() > -kRoughError) {
      accept(moves);
      return std::max(gained, 0.0) / promised;
    }
  }
  if (moves.size() == 1) tries(moves[0].edge) = std::max(tries(moves[0].edge), kMostBatchTries);
  return -1;
}

void Search::exchange_edges(Progress& progress) {
  if (size_ > kMostExchangeSize) return;
  refine_estimate(kExchangeShare * rough_tolerance());
  for (int round = 0; round < kMostRounds; ++round) {
    const std::size_t moves_before = selection_.moves.size();
    int in_vain = 0;
    for (const auto& moves : propose_exchanges(sample_, score_, options_, estimate(), control_)) {
      // A proposal is for the graph as it was, but often still works after another one.
      const auto is_open = [&](Move move) {
        return move.adds != estimate().graph.has_edge(move.edge.from, move.edge.to) &&
               allowed(move, kMostTries);
      };
      if (!std::all_of(moves.begin(), moves.end(), is_open)) continue;
      if (!try_exchange(moves) && ++in_vain == kMostInVain) break;
    }
    if (selection_.moves.size() == moves_before) return;
    progress.advance(static_cast<std::int64_t>(selection_.moves.size() - moves_before));
  }
}

bool Search::try_exchange(const std::vector<Move>& moves) {
  copy_square(estimate().cor, next_.cor, control_);
  if (!refit_next(moves, kExchangeShare * rough_tolerance())) return false;
  const double gain = (score_.per_row(estimate()) - score_.per_row(next_)) * score_.n();
  if (gain > kLeastExchangeGain) accept(moves);
  return gain > kLeastExchangeGain;
}

// One pass over the candidates. The unlikely ones wait until none of the likely ones works.
bool Search::make_exact_moves(bool must_prove, Progress& progress) {
  bool changed = false;
  bool likely_one_worked = false;
  selection_.proved = true;
  for (const auto& [move, statistic, promise] : candidates(0, kMostTries, kAll)) {
    const bool likely = promise > 0;
    if (!likely && likely_one_worked) break;
    const std::size_t patience = size_ * (likely ? kLikelyPatience : kUnlikelyPatience);
    if (move.adds && !must_prove && visits_in_vain_ > patience) {
      selection_.proved = false;
      continue;
    }
    const std::size_t visits_before = visits();
    if (allowed(move, kMostTries) && try_exactly(move)) {
      changed = true;
      likely_one_worked = likely_one_worked || likely;
      progress.advance();
    } else if (move.adds) {
      visits_in_vain_ += visits() - visits_before;
    }
  }
  return changed;
}

// Makes the move if it improves the score. Each fit is a lower bound on the next. A promising move
// nearly always works, so a rough fit of it would be wasted.
bool Search::try_exactly(Move move) {
  control_.check();
  const double allowance = score_.allowance(move, estimate().graph.edge_count());
  const Outlook outlook = trial_.run(move, allowance);
  if (outlook == Outlook::kRefuted) return false;
  ++refits_;
  const double doubt = kLogDetPerPair * std::pow(static_cast<double>(size_) * kStepTolerance, 2);
  copy_square(estimate().cor, next_.cor, control_);
  if (outlook == Outlook::kUnsettled) {
    if (!refit_next({move}, rough_tolerance())) return false;
    if (rise() - next_.log_det_error >= allowance + doubt) return false;
  }
  if (!refit_next({move}, kStepTolerance)) return false;
  if (std::abs(rise() - allowance) < doubt) {
    refine_estimate();
    if (!refit_next({move}, kExactTolerance)) return false;
  }
  if (rise() >= allowance) return false;
  accept({move});
  return true;
}

// Makes both log determinants exact if their errors could put the rise across one of `limits`.
void Search::settle_near(std::initializer_list<double> limits) {
  const auto in_doubt = [&](double limit) {
    return std::abs(rise() - limit) < next_.log_det_error + estimate().log_det_error;
  };
  for (Estimate* each : {&next_, &selection_.estimate}) {
    if (std::any_of(limits.begin(), limits.end(), in_doubt)) each->find_log_det(control_);
  }
}

std::size_t Search::visits() const { return trial_.visits() + refits_ * kRefitVisits * size_; }

double Search::rough_tolerance() const {
  const double weakest_pcor = std::sqrt(score_.price(size_) / score_.most_rows());
  return kRoughShare * weakest_pcor;
}

void Search::refine_estimate(double tolerance) {
  Estimate& own = selection_.estimate;
  own =
      refit(sample_, own.graph, std::move(own.cor), control_, tolerance, std::move(own.precision));
  trial_.start_from(own);
}

// Fits the graph after the moves, from the W in `next_`. False if it has no estimate; a single move
// that does that is not tried again.
bool Search::refit_next(const std::vector<Move>& moves, double tolerance) {
  try {
    next_ = refit(sample_, moved(estimate().graph, moves), std::move(next_.cor), control_,
                  tolerance, std::move(next_.precision));
    return true;
  } catch (const Failure& failure) {
    if (moves.size() > 1) return false;
    all_fitted_ = all_fitted_ && moves[0].adds && failure.kind() == "no_estimate";
    tries(moves[0].edge) = kMostTries;
    return false;
  }
}

void Search::accept(const std::vector<Move>& moves) {
  for (const Move& move : moves) ++tries(move.edge);
  selection_.moves.insert(selection_.moves.end(), moves.begin(), moves.end());
  std::swap(selection_.estimate, next_);
  trial_.start_from(estimate());
}

}  // namespace condep
