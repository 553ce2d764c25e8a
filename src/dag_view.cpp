#include "dag_view.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/support/failure.h"

namespace condep {
namespace {

// Enough for a loop that compares some graphs. Of large graphs only the latest two are kept.
constexpr std::size_t kMostKept = 16;
constexpr std::size_t kLargeExtent = 100'000;

/// R changes no vector that another holds, so the same address means the same values.
template <class Value>
bool is_same(SEXP kept, SEXP vector) {
  if (kept == vector) return true;
  if (XLENGTH(kept) != XLENGTH(vector)) return false;
  const auto values = [](SEXP of) { return static_cast<const Value*>(DATAPTR_RO(of)); };
  return XLENGTH(kept) == 0 ||
         std::equal(values(kept), values(kept) + XLENGTH(kept), values(vector));
}

template <class Value>
std::vector<Value> copy_of(SEXP vector) {
  if (XLENGTH(vector) == 0) return {};
  const auto* first = static_cast<const Value*>(DATAPTR_RO(vector));
  return {first, first + XLENGTH(vector)};
}

std::vector<Edge> edges_from_r(SEXP list, int size, Mark at_to) {
  const NodeSet from = nodes_from_r(field_of(list, "from", INTSXP), size);
  const NodeSet to = nodes_from_r(field_of(list, "to", INTSXP), size);
  if (to.size() != from.size()) throw Failure("damaged_graph");
  std::vector<Edge> edges(from.size());
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = {from[i], to[i], Mark::kTail, at_to};
  return edges;
}

std::vector<Edge> typed_edges(SEXP dag, int size) {
  std::vector<Edge> edges = edges_from_r(dag, size, Mark::kHead);
  const SEXP types = field_of(dag, "type", STRSXP);
  if (static_cast<std::size_t>(XLENGTH(types)) != edges.size()) throw Failure("damaged_graph");
  const SEXP directed = PRINTNAME(Rf_install("->"));
  const SEXP bidirected = PRINTNAME(Rf_install("<->"));
  const SEXP undirected = PRINTNAME(Rf_install("--"));
  const SEXP* type = STRING_PTR_RO(types);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (type[i] == bidirected) edges[i].at_from = Mark::kHead;
    if (type[i] == undirected) edges[i].at_to = Mark::kTail;
    if (type[i] != directed && edges[i].is_directed()) throw Failure("damaged_graph");
  }
  return edges;
}

}  // namespace

// R keeps one copy of each string, so strings are compared by address.
struct DagView::Lists {
  Members members;
  Rcpp::RObject names;
  Rcpp::RObject from;
  Rcpp::RObject to;
  Rcpp::RObject types;
  /// Filled when a name is first looked up.
  std::unordered_map<SEXP, int> node_of;
};

std::vector<std::shared_ptr<DagView::Lists>>& DagView::latest() {
  static std::vector<std::shared_ptr<Lists>> newest_first;
  return newest_first;
}

std::optional<DagView> DagView::if_known(SEXP dag) {
  const SEXP names = field_of(dag, "nodes", STRSXP);
  const SEXP from = field_of(dag, "from", INTSXP);
  const SEXP to = field_of(dag, "to", INTSXP);
  const SEXP types = field_of(dag, "type", STRSXP);
  auto& kept = latest();
  const auto found = std::find_if(kept.begin(), kept.end(), [&](const auto& lists) {
    return is_same<int>(lists->from, from) && is_same<int>(lists->to, to) &&
           is_same<SEXP>(lists->names, names) && is_same<SEXP>(lists->types, types);
  });
  if (found == kept.end()) return std::nullopt;
  std::rotate(kept.begin(), found, found + 1);
  return DagView(dag, kept.front());
}

DagView::DagView(SEXP dag, Control& control) : dag_(dag) {
  if (const std::optional<DagView> known = if_known(dag)) {
    lists_ = known->lists_;
    return;
  }
  const SEXP names = field(dag, "nodes");
  const int size = Rf_length(names);
  const auto name_of = [&](int node) { return std::string_view(CHAR(STRING_ELT(names, node))); };
  lists_ = std::make_shared<Lists>(Lists{members_of(size, typed_edges(dag, size), name_of, control),
                                         names,
                                         field(dag, "from"),
                                         field(dag, "to"),
                                         field(dag, "type"),
                                         {}});
  auto& kept = latest();
  kept.insert(kept.begin(), lists_);
  if (kept.size() > 2 && kept[2]->members.graph.extent() > kLargeExtent)
    kept.erase(kept.begin() + 2);
  if (kept.size() > kMostKept) kept.pop_back();
}

const Members& DagView::members() const { return lists_->members; }

const SEXP* DagView::names() const { return STRING_PTR_RO(lists_->names); }

std::vector<Edge> DagView::edges() const {
  return pdag() != nullptr ? lists_->members.edges : typed_edges(dag_, graph().size());
}

NodeSet DagView::marked(const char* role) const {
  return nodes_from_r(field_of(dag_, role, INTSXP), graph().size());
}

bool DagView::append_named(SEXP names, NodeSet& nodes) const {
  if (TYPEOF(names) != STRSXP) return names == R_NilValue;
  const SEXP* strings = STRING_PTR_RO(names);
  for (R_xlen_t i = 0, count = XLENGTH(names); i < count; ++i) {
    nodes.push_back(find(strings[i]));
    if (nodes.back() < 0) return false;
  }
  return true;
}

int DagView::find(SEXP name) const {
  if (lists_->node_of.empty()) {
    std::unordered_map<SEXP, int> node_of(2 * std::size_t(graph().size()));
    for (int node = 0; node < graph().size(); ++node) node_of.emplace(names()[node], node);
    lists_->node_of = std::move(node_of);
  }
  auto found = lists_->node_of.find(name);
  if (found == lists_->node_of.end() && name != NA_STRING && Rf_getCharCE(name) == CE_NATIVE) {
    found = lists_->node_of.find(Rf_mkCharCE(CHAR(name), CE_UTF8));
  }
  return found == lists_->node_of.end() ? -1 : found->second;
}

SEXP field_of(SEXP list, const char* name, SEXPTYPE type) {
  const SEXP found = field(list, name);
  if (static_cast<SEXPTYPE>(TYPEOF(found)) != type) throw Failure("damaged_graph");
  return found;
}

NodeSet nodes_from_r(SEXP positions, int size) {
  if (TYPEOF(positions) != INTSXP) throw Failure("damaged_graph");
  NodeSet nodes = copy_of<int>(positions);
  for (int& node : nodes) {
    if (node < 1 || node > size) throw Failure("damaged_graph");
    --node;
  }
  return nodes;
}

Question question_from_r(SEXP question, int size) {
  const auto part = [&](const char* name) { return nodes_from_r(field(question, name), size); };
  return {part("x"), part("y"), part("given")};
}

MixedGraph undirected_from_r(SEXP edges, int size, Control& control) {
  return MixedGraph::acyclic(size, edges_from_r(edges, size, Mark::kTail), control);
}

Rcpp::CharacterVector path_texts(const PathList& list, const SEXP* names, Control& control) {
  constexpr std::array<std::string_view, kSteps.size()> kLinks{" <- ", " <-> ", " -> ", " -- "};
  const Rcpp::CharacterVector texts = new_vector<STRSXP>(list.paths.size());
  std::string text;
  for (std::size_t row = 0; row < list.paths.size(); ++row) {
    control.check();
    const Path& path = list.paths[row];
    text = CHAR(names[path.nodes[0]]);
    for (std::size_t i = 0; i < path.steps.size(); ++i) {
      text.append(kLinks[static_cast<int>(path.steps[i])]).append(CHAR(names[path.nodes[i + 1]]));
    }
    SET_STRING_ELT(texts, row, Rf_mkCharCE(text.c_str(), CE_UTF8));
  }
  return texts;
}

}  // namespace condep
