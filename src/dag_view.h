#pragma once

// Graphs between R and the core, for every binding that takes one. R counts nodes from 1.
// Whatever is not as R/dag-class.R lays it out throws Failure("damaged_graph").

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/graph/members.h"
#include "core/graph/mixed_graph.h"
#include "core/graph/paths.h"
#include "core/graph/separation.h"
#include "host.h"

namespace condep {

/// Views a condep_dag, which must outlive the view.
///
/// A DAG stores only its names and edges, and making lists of neighbours from those takes far
/// longer than most questions. So the lists of the latest few DAGs are kept, each with the vectors
/// that it was made from, and serve any DAG that has exactly those names and edges.
class DagView {
 public:
  /// Throws what members_of() does.
  DagView(SEXP dag, Control& control);
  /// The view, if the lists are at hand.
  static std::optional<DagView> if_known(SEXP dag);

  const Members& members() const;
  /// The DAG, or of a diagram with undirected edges one member.
  const MixedGraph& graph() const { return members().graph; }
  /// The closed diagram if it has undirected edges, and otherwise null.
  const Pdag* pdag() const { return members().pdag.get(); }
  /// Those of graph(), in the order of edge_table().
  std::vector<Edge> edges() const;
  /// The nodes with a role, such as "latent".
  NodeSet marked(const char* role) const;
  /// The node that the R string `name` names in UTF-8, or -1.
  int find(SEXP name) const;
  /// Appends the nodes that find() has for a character vector or NULL. False for anything else.
  bool append_named(SEXP names, NodeSet& nodes) const;
  const SEXP* names() const;

 private:
  struct Lists;
  DagView(SEXP dag, std::shared_ptr<Lists> lists) : dag_(dag), lists_(std::move(lists)) {}
  static std::vector<std::shared_ptr<Lists>>& latest();

  SEXP dag_;
  std::shared_ptr<Lists> lists_;
};

/// The element `name` of an R list, which must be of that type.
SEXP field_of(SEXP list, const char* name, SEXPTYPE type);

NodeSet nodes_from_r(SEXP positions, int size);
Question question_from_r(SEXP question, int size);
/// From the `from` and `to` of a list.
MixedGraph undirected_from_r(SEXP edges, int size, Control& control);

/// Each path as "a -> b <- c". `names` are in UTF-8.
Rcpp::CharacterVector path_texts(const PathList& list, const SEXP* names, Control& control);

}  // namespace condep
