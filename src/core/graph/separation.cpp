#include "core/graph/separation.h"

#include <algorithm>
#include <cstdint>

#include "core/graph/relatives.h"
#include "core/support/parallel.h"

namespace condep {

bool d_separated(const MixedGraph& graph, const Question& question) {
  AncestralSearch<std::uint8_t> search(graph);
  Reach<std::uint8_t> walk(graph);
  search.add(question, 1);
  return search.connect(walk) == 0;
}

bool separated_undirected(const MixedGraph& graph, const Question& question) {
  const NodeFlags reached = descendants(graph, question.x, question.given);
  return std::none_of(question.y.begin(), question.y.end(), [&](int y) { return reached[y]; });
}

void d_separated_each(const MixedGraph& graph, const PairQuestions& questions, int* answers,
                      Control& control) {
  using Sets = AncestralSearch<Lanes>::Sets;
  struct Workspace {
    explicit Workspace(const MixedGraph& graph) : search(graph), walk(graph) {}
    AncestralSearch<Lanes> search;
    Reach<Lanes> walk;
  };
  const std::size_t count = questions.x.size();
  const std::size_t batches = (count + kLaneCount - 1) / kLaneCount;
  const int workers = control.workers(batches, 5.0 * batches * graph.extent());
  std::vector<Workspace> workspaces;
  workspaces.reserve(workers);
  for (int worker = 0; worker < workers; ++worker) workspaces.emplace_back(graph);

  Progress progress(control, "Testing separation", batches);
  parallel_for(control, batches, workers, [&](std::size_t batch, int worker) {
    auto& [search, walk] = workspaces[worker];
    const std::size_t first = batch * kLaneCount;
    const std::size_t last = std::min(count, first + kLaneCount);
    search.clear();
    for (const int node : questions.always_given)
      search.add(&Sets::given, node, Reach<Lanes>::kAll);
    for (std::size_t i = first; i < last; ++i) {
      const Lanes own = lane(i - first);
      search.add(&Sets::x, questions.x[i], own);
      search.add(&Sets::y, questions.y[i], own);
      for (std::size_t k = questions.given_starts[i]; k < questions.given_starts[i + 1]; ++k) {
        search.add(&Sets::given, questions.given[k], own);
      }
    }
    const Lanes connected = search.connect(walk);
    for (std::size_t i = first; i < last; ++i) answers[i] = (connected & lane(i - first)) == 0;
    progress.advance();
  });
}

}  // namespace condep
