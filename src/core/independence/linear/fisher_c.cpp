#include "core/independence/linear/fisher_c.h"

#include <vector>

#include "core/independence/evidence.h"
#include "core/linalg/cholesky.h"
#include "core/linalg/spectrum.h"

namespace condep {

std::optional<FisherC> fisher_c(const MixedGraph& graph, const double* cor, double cases,
                                Control& control) {
  FisherC result;
  Cholesky cholesky;
  for (int rank = 1; rank < graph.size(); ++rank) {
    control.check();
    const int node = graph.node_at(rank);
    const Neighbours parents = graph.parents(node);
    NodeSet order = parents.to_set();
    for (int earlier = 0; earlier < rank; ++earlier) {
      if (!parents.contains(graph.node_at(earlier))) order.push_back(graph.node_at(earlier));
    }
    order.push_back(node);
    if (!cholesky.factor(cor, graph.size(), order, kLeastVariance)) return std::nullopt;

    // The last row of the factor holds what each variable explains beyond those before it.
    double unexplained = cholesky.lower(rank, rank) * cholesky.lower(rank, rank);
    for (int place = rank - 1; place >= parents.size(); --place) {
      const double explained = cholesky.lower(rank, place) * cholesky.lower(rank, place);
      unexplained += explained;
      const double df = cases - 1 - place;
      result.statistic -= 2 * log_pillai_tail(explained / unexplained, 1, 1, df);
      result.df += 2;
    }
  }
  return result;
}

}  // namespace condep
