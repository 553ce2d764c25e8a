// The edges that a formula of cliques, such as ~ a:b:c + c:d, states.

#include <vector>

#include "bind_ggm.h"
#include "name_numbers.h"
#include "r_code.h"

using namespace condep;

// The `nodes` and `pairs` of the formula's right side, or else the first member that is `wrong`.
// [[Rcpp::export(rng = false)]]
SEXP clique_graph_cpp(SEXP side, SEXP settings) {
  return run(settings, [&](Control& control) {
    const std::vector<SEXP> terms = operands(side, {Rf_install("+")});
    NameNumbers nodes(terms.size(), control);
    std::vector<Pair> pairs;
    std::vector<int> clique;
    for (const SEXP term : terms) {
      if (Rf_isReal(term) && Rf_length(term) == 1 && Rf_asReal(term) == 1) continue;
      clique.clear();
      for (const SEXP member : operands(term, {Rf_install(":"), Rf_install("*")})) {
        if (!Rf_isSymbol(member) && !(Rf_isString(member) && Rf_length(member) == 1)) {
          return named_list({{"wrong", member}});
        }
        const int node = nodes.position_of(Rf_asChar(member)) - 1;
        for (const int earlier : clique) {
          if (earlier != node) pairs.push_back({earlier, node});
        }
        clique.push_back(node);
      }
    }
    return named_list({{"nodes", SEXP{nodes.names()}}, {"pairs", SEXP{wrap_pairs(pairs)}}});
  });
}
