#include "core/graph/instruments.h"

#include <algorithm>
#include <utility>

#include "core/graph/adjustment.h"
#include "core/graph/relatives.h"
#include "core/graph/separation.h"
#include "core/graph/separators.h"

namespace condep {
namespace {

class InstrumentSearch {
 public:
  InstrumentSearch(const MixedGraph& graph, int x, int y, const NodeSet& latent,
                   const NodeSet& selected, Control& control)
      : x_(x), y_(y), selected_(selected), adjustment_(graph, {x}, {y}, Effect::kTotal, control) {
    NodeSet affected = nodes_of(causal_nodes(graph, {x}, {y}));
    affected.push_back(y);
    allowed_ = descendants(graph, affected);
    allowed_.flip();
    selection_biases_ =
        std::any_of(selected.begin(), selected.end(), [&](int node) { return !allowed_[node]; });
    for (const NodeSet& nodes : {latent, selected, NodeSet{x}}) {
      for (const int node : nodes) allowed_[node] = false;
    }
    causes_ = adjacent(graph, affected, Step::kBackward);
  }

  std::vector<InstrumentSet> each(Control& control) const {
    std::vector<InstrumentSet> found;
    if (selection_biases_) return found;
    const NodeSet nodes = nodes_of(allowed_);
    auto sets =
        nearest_separators(adjustment_.back_door_graph(), y_, nodes, selected_, allowed_, control);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      control.check();
      if (!sets[i]) continue;
      InstrumentSet set{{nodes[i]}, std::move(*sets[i])};
      if (!separates(set, x_)) found.push_back(std::move(set));
    }
    return found;
  }

  /// The members of `found` that are still instruments given the sets of them all.
  InstrumentSet joined(const std::vector<InstrumentSet>& found, bool with_causes,
                       Control& control) const {
    NodeFlags given(allowed_.size());
    for (const int node : nodes_of(causes_)) given[node] = with_causes && allowed_[node];
    for (const InstrumentSet& set : found) {
      for (const int node : set.given) given[node] = true;
    }
    InstrumentSet all{{}, nodes_of(given)};
    for (const InstrumentSet& set : found) {
      control.check();
      const InstrumentSet one{set.instruments, all.given};
      const int node = set.instruments.front();
      if (!given[node] && separates(one, y_) && !separates(one, x_))
        all.instruments.push_back(node);
    }
    return all;
  }

 private:
  bool separates(const InstrumentSet& set, int end) const {
    Question question{set.instruments, {end}, set.given};
    question.given.insert(question.given.end(), selected_.begin(), selected_.end());
    return d_separated(adjustment_.back_door_graph(), question);
  }

  int x_;
  int y_;
  const NodeSet& selected_;
  Adjustment adjustment_;
  NodeFlags allowed_;
  NodeFlags causes_;
  bool selection_biases_;
};

}  // namespace

std::vector<InstrumentSet> find_instruments(const MixedGraph& graph, int x, int y,
                                            const NodeSet& latent, const NodeSet& selected,
                                            Control& control) {
  return InstrumentSearch(graph, x, y, latent, selected, control).each(control);
}

std::optional<InstrumentSet> joint_instruments(const MixedGraph& graph, int x, int y,
                                               const NodeSet& latent, const NodeSet& selected,
                                               Control& control) {
  const InstrumentSearch search(graph, x, y, latent, selected, control);
  const std::vector<InstrumentSet> found = search.each(control);
  if (found.empty()) return std::nullopt;
  for (const bool with_causes : {true, false}) {
    InstrumentSet all = search.joined(found, with_causes, control);
    if (!all.instruments.empty()) return all;
  }
  return *std::min_element(found.begin(), found.end(), [](const auto& a, const auto& b) {
    return a.given.size() < b.given.size();
  });
}

}  // namespace condep
