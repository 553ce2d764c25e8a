#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/gaussian/fit/estimate.h"
#include "core/gaussian/search/score.h"
#include "core/moments/moments.h"

namespace condep {

/// By exact likelihood, or node by node on the pseudo-likelihood. The first is slow on many
/// strongly correlated variables, and so the automatic choice is then the second.
enum class SearchKind { kAutomatic, kLikelihood, kNodewise };

/// The kind that the argument `search` names.
SearchKind search_kind(const std::string& name);

struct SelectOptions {
  ScoreKind score = ScoreKind::kAdaptive;
  std::optional<double> gamma;
  UndirectedGraph kept;     ///< edges that every graph has
  UndirectedGraph dropped;  ///< pairs that none has
  bool exchanges = true;    ///< whether to try several moves at once, after the single ones
  SearchKind search = SearchKind::kAutomatic;
};

struct Selection {
  Estimate estimate;
  std::vector<Move> moves;  ///< from the start to the estimate
  /// Whether every addition was ruled out by a bound or a refit, and none by its statistic alone.
  bool proved = false;
  bool nodewise = false;
};

/// Searches for the graph with the lowest score, and returns its exact fit. Unless the search is
/// nodewise, no single move improves it. The order of the variables decides nothing but exact ties.
/// `sample` views `moments.cor` and may be singular. Graphs without an estimate are passed over.
Selection select(const Moments& moments, const Sample& sample, const SelectOptions& options,
                 Control& control);

/// What a move did, by exact fits before and after it.
struct MoveEffect {
  bool adds;
  double pcor;           ///< in the graph that has the edge
  double deviance;       ///< against the complete graph; not finite for a singular sample
  double step_deviance;  ///< against the graph before
};

/// Adds or drops the edge of each pair in turn, starting from `graph`.
std::vector<MoveEffect> replay(const Moments& moments, const Sample& sample, UndirectedGraph graph,
                               const std::vector<Pair>& pairs, Control& control);

}  // namespace condep
