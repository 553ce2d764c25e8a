// A libFuzzer target for the parser of DAG text, and for the queries on whatever it accepts.
// Run it with tools/fuzz.sh.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "core/graph/explanation.h"
#include "core/graph/separation.h"
#include "core/graph/separators.h"
#include "core/graph/text/parser.h"
#include "core/support/failure.h"

using namespace condep;

namespace {

class QuietHost : public Host {
 public:
  int threads() override { return 1; }
  void poll(const char*, double, double) override {}
};

void require(bool holds) {
  if (!holds) std::abort();
}

/// Three different algorithms must agree on whether the first and last nodes are separated.
void query(const Diagram& diagram, Control& control) {
  const int size = diagram.nodes.size();
  for (const Edge& edge : diagram.edges) {
    if (edge.from == edge.to) return;
  }
  const MixedGraph graph = MixedGraph::acyclic(size, diagram.edges, control);
  if (size < 2 || graph.has_repeats()) return;
  Question question{{0}, {size - 1}, {}};
  for (int node = 2; node < size - 1; node += 3) question.given.push_back(node);

  const bool separated = d_separated(graph, question);
  require(separated ==
          Explanation(graph, question).paths(PathKind::kOpen, 5, control).paths.empty());
  const SetList found = minimal_separators(graph, question, NodeFlags(size, true), 5, control);
  require(separated == (found.sets.size() == 1 && found.sets[0].empty()));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  QuietHost host;
  Control control(host);
  try {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    query(parse_diagram(text, {100, 1000, 10000}, control), control);
  } catch (const Failure& failure) {
    require(failure.kind() != "damaged_graph");
    // A place in the text, or a node.
    require(failure.indices().empty() || static_cast<std::size_t>(failure.indices()[0]) <= size);
  }
  return 0;
}
