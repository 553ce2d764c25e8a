#include "core/graph/separation.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "core/graph/reach.h"
#include "core/graph/relatives.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

/// A question in each lane. x and y are d-connected if a walk joins them on which just the
/// colliders are given (Shachter 1998). Such a walk ends in a descent to y, so the search from x
/// need only meet the nodes that have one, and otherwise descends only towards given nodes.
template <class Word>
class SeparationSearch {
 public:
  explicit SeparationSearch(const MixedGraph& graph)
      : graph_(graph), given_(graph.size()), above_given_(graph), above_y_(graph), walk_(graph) {}

  void add_x(int node, const Word& lanes) { walk_.start(node, lanes); }
  void add_y(int node, const Word& lanes) { above_y_.start(node, lanes); }
  void add_given(int node, const Word& lanes) {
    given_[node] |= lanes;
    above_given_.start(node, lanes);
    given_count_ = above_given_.visited().size();
  }

  /// The lanes in which x and y are d-connected.
  Word connect() {
    above_given_.spread([](int, Mark, Step) { return all_lanes<Word>(); });

    // Where the way up from y meets no ancestor of a given node, no collider can help.
    Word may_collide{};
    above_y_.spread([&](int node, Mark, Step) -> Word {
      const Word meets = graph_.spouses(node).empty() ? above_given_.at(node) : all_lanes<Word>();
      may_collide |= descends_to_y(node) & meets;
      return ~given_[node];
    });

    Word connected{};
    walk_.spread(
        [&](int node, Mark in, Step step) -> Word {
          if (step == Step::kBackward) connected |= walk_.at(node) & descends_to_y(node);
          if (is_collider(in, step)) return ~connected & given_[node];
          const Word open = ~(connected | given_[node]);
          return step == Step::kForward ? open & may_collide & above_given_.at(node) : open;
        },
        [&](int node, Step step) {
          return step == Step::kForward ? above_given_.at(node) : all_lanes<Word>();
        });
    return connected;
  }

  /// How many nodes the search has visited.
  std::size_t effort() const {
    return above_given_.visited().size() + above_y_.visited().size() + walk_.visited().size();
  }

  void clear() {
    for (std::size_t i = 0; i < given_count_; ++i) given_[above_given_.visited()[i]] = {};
    given_count_ = 0;
    above_given_.clear();
    above_y_.clear();
    walk_.clear();
  }

 private:
  Word descends_to_y(int node) const { return above_y_.at(node) & ~given_[node]; }

  const MixedGraph& graph_;
  std::vector<Word> given_;
  Ascent<Word> above_given_;
  Ascent<Word> above_y_;
  Reach<Word> walk_;
  /// The given nodes are the first that `above_given_` has visited.
  std::size_t given_count_ = 0;
};

/// Answers up to WideLanes::kCount questions at a time.
class BatchSearch {
 public:
  BatchSearch(const MixedGraph& graph, const PairQuestions& questions)
      : graph_(graph), questions_(questions), single_(graph) {}

  // Lanes pay where the searches overlap. In a large, sparse graph they hardly do, so questions go
  // one at a time for as long as a whole batch of them would visit each node only a few times.
  void answer(std::size_t first, std::size_t last, int* answers) {
    constexpr double kVisitsPerNode = 3;
    constexpr double kAdvance = 16;
    const double allowance = kVisitsPerNode * graph_.size() / WideLanes::kCount;
    for (double credit = kAdvance * allowance; first < last && credit > 0; ++first) {
      begin(single_);
      add(single_, first, all_lanes<OneLane>());
      answers[first] = !any(single_.connect());
      credit += allowance - single_.effort();
    }
    if (first == last) return;

    SeparationSearch<WideLanes>& search = wide_ ? *wide_ : wide_.emplace(graph_);
    begin(search);
    for (std::size_t i = first; i < last; ++i) add(search, i, WideLanes::only(i - first));
    const WideLanes connected = search.connect();
    for (std::size_t i = first; i < last; ++i) {
      answers[i] = !any(connected & WideLanes::only(i - first));
    }
  }

 private:
  template <class Word>
  void begin(SeparationSearch<Word>& search) const {
    search.clear();
    for (const int node : questions_.always_given) search.add_given(node, all_lanes<Word>());
  }

  template <class Word>
  __attribute__((flatten)) void add(SeparationSearch<Word>& search, std::size_t i,
                                    const Word& lanes) const {
    search.add_x(questions_.x[i], lanes);
    search.add_y(questions_.y[i], lanes);
    for (std::size_t k = questions_.given_starts[i]; k < questions_.given_starts[i + 1]; ++k) {
      search.add_given(questions_.given[k], lanes);
    }
  }

  const MixedGraph& graph_;
  const PairQuestions& questions_;
  SeparationSearch<OneLane> single_;
  std::optional<SeparationSearch<WideLanes>> wide_;
};

}  // namespace

bool d_separated(const MixedGraph& graph, const Question& question) {
  SeparationSearch<OneLane> search(graph);
  for (const int node : question.x) search.add_x(node, all_lanes<OneLane>());
  for (const int node : question.y) search.add_y(node, all_lanes<OneLane>());
  for (const int node : question.given) search.add_given(node, all_lanes<OneLane>());
  return !any(search.connect());
}

bool separated_undirected(const MixedGraph& graph, const Question& question) {
  const NodeFlags reached = component(graph, question.x, question.given);
  return std::none_of(question.y.begin(), question.y.end(), [&](int y) { return reached[y]; });
}

void d_separated_each(const MixedGraph& graph, const PairQuestions& questions, int* answers,
                      Control& control) {
  const std::size_t count = questions.x.size();
  const std::size_t batches = (count + WideLanes::kCount - 1) / WideLanes::kCount;
  const int workers = control.workers(batches, 20.0 * batches * graph.extent());
  std::deque<BatchSearch> searches;
  for (int worker = 0; worker < workers; ++worker) searches.emplace_back(graph, questions);

  Progress progress(control, "Testing separation", batches);
  parallel_for(control, batches, workers, [&](std::size_t batch, int worker) {
    const std::size_t first = batch * WideLanes::kCount;
    searches[worker].answer(first, std::min(count, first + WideLanes::kCount), answers);
    progress.advance();
  });
}

}  // namespace condep
