#pragma once

// Graphs between R and the core, for every binding that takes one. R counts nodes from 1.
// Whatever is not as R/dag-class.R lays it out throws Failure("damaged_graph").

#include <array>
#include <string_view>
#include <vector>

#include "core/graph/hash_index.h"
#include "core/graph/mixed_graph.h"
#include "core/graph/paths.h"
#include "core/graph/separation.h"
#include "host.h"

namespace condep {

/// Views a condep_dag, which must outlive the view.
class DagView {
 public:
  explicit DagView(SEXP dag);

  const MixedGraph& graph() const { return graph_; }
  /// In the order of edge_table().
  std::vector<Edge> edges() const;
  /// The nodes with a role, such as "latent".
  NodeSet marked(const char* role) const;
  /// The node whose name has the bytes of the R string `name`, or kAbsent.
  int find(SEXP name) const;
  SEXP name(int node) const { return names_[node]; }
  const SEXP* names() const { return names_; }
  /// The caller protects the result.
  SEXP names_of(const NodeSet& nodes) const;

 private:
  DagView(SEXP dag, SEXP names);

  SEXP dag_;
  const SEXP* names_;
  MixedGraph graph_;
  HashSlots index_;
};

inline std::string_view bytes_of(SEXP string) {
  return {CHAR(string), static_cast<std::size_t>(LENGTH(string))};
}

/// The R string of UTF-8 `text`, which the caller protects.
inline SEXP text_to_r(std::string_view text) {
  return Rf_mkCharLenCE(text.data(), static_cast<int>(text.size()), CE_UTF8);
}

/// The element `name` of an R list, which must be of that type.
SEXP field_of(SEXP list, const char* name, SEXPTYPE type);

NodeSet nodes_from_r(SEXP positions, int size);
Question question_from_r(SEXP question, int size);
/// From the `from`, `to` and, if it has one, `bidirected` of a list.
std::vector<Edge> edges_from_r(SEXP list, int size, bool has_bidirected);

/// What stands for each Step.
using Arrows = std::array<const char*, 3>;
inline constexpr Arrows kArrows{"<-", "<->", "->"};

/// Each path as "a -> b <- c". `names` are in UTF-8.
Rcpp::CharacterVector path_texts(const PathList& list, const SEXP* names, const Arrows& arrows,
                                 Control& control);

}  // namespace condep
