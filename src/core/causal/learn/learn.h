#pragma once

// Learns an equivalence class of DAGs. The result depends neither on threads nor on any seed.

#include <cstddef>
#include <vector>

#include "core/causal/learn/knowledge.h"
#include "core/data/table.h"
#include "core/graph/mixed_graph.h"
#include "core/moments/moments.h"
#include "core/regression/families.h"

namespace condep {

struct LearnOptions {
  Knowledge knowledge;
  FamilyPrices prices;
  int restarts = 0;
  std::size_t most_bytes = 0;  ///< for remembered families
};

struct LearnedDag {
  /// Undirected where neither the data nor the knowledge tell, even by Meek's rules.
  std::vector<Edge> edges;
  double score = 0;
};

/// From correlations. `starts` has the first column of each node, and then the number of columns.
LearnedDag learn_linear(const Moments& moments, const std::vector<int>& starts,
                        const LearnOptions& options, Control& control);

/// The same from rows, as in a resample. A column that is constant there is related to nothing.
LearnedDag learn_linear(const Table& table, const Table& given, CorMethod method,
                        const std::vector<int>& starts, const LearnOptions& options,
                        Control& control);

/// From categories of at most 255 levels, which are numbered from 0 or 1. Holes are filled by
/// stochastic structural EM (Friedman 1998).
LearnedDag learn_categories(const Table& table, const LearnOptions& options, Control& control);

}  // namespace condep
