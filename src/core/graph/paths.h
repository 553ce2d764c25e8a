#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <queue>
#include <tuple>
#include <vector>

#include "core/graph/mixed_graph.h"
#include "core/support/control.h"

namespace condep {

/// steps[i] leads from nodes[i] to nodes[i + 1].
struct Path {
  NodeSet nodes;
  std::vector<Step> steps;
};

/// Which paths to list, as an automaton that reads their steps. It starts in phase 0.
struct PathRule {
  static constexpr int kStop = -1;

  int phases = 1;
  /// The phase after taking `step` from `node`, or kStop.
  std::function<int(int node, int phase, Step step)> next;
  /// A phase in which a path may not end.
  int unfinished = kStop;
};

PathRule any_path();
PathRule directed_path();

struct PathList {
  std::vector<Path> paths;
  /// False if there are, or may be, more.
  bool complete = true;
};

/// Lists, shortest first, the paths that start in x, end in y, and otherwise avoid both. It is
/// Yen's (1971) algorithm, with each search put off until a bound on its result comes to the front.
///
/// The time from one path to the next is polynomial if the rule's shortest walks repeat no node.
/// Under another rule the lister gives up once it has wasted a fixed effort on such walks.
class PathLister {
 public:
  PathLister(const MixedGraph& graph, const NodeSet& x, const NodeSet& y, PathRule rule,
             Control& control);

  std::optional<Path> next();
  /// The next `count` paths.
  PathList take(std::size_t count);

 private:
  /// A walk that follows `parent` up to position `fork`. A lone node of x has no parent.
  struct Route {
    Path path;
    std::vector<int> phases;
    int parent = -1;
    int fork = 0;
  };

  /// The paths that leave a route at a position, by a step that no route has taken there.
  struct Branch {
    int least_length;
    int route;
    int position;
    bool operator>(const Branch& other) const {
      return std::tie(least_length, route, other.position) >
             std::tie(other.least_length, other.route, position);
    }
  };

  /// How a search got to a state, which is a node and a phase.
  struct Trace {
    std::size_t search = 0;
    int length = 0;
    int previous = 0;
    Step step = Step::kForward;
  };

  int state_of(int node, int phase) const { return node * rule_.phases + phase; }
  void measure_distances(const NodeSet& y);
  void load(int route);
  void begin_search(int route, int position);
  template <class Visit>
  void for_each_move(int state, int position, const Visit& visit) const;
  void add_branches(int route, int end);
  int shortest_ending(const Branch& branch);
  void add_route(const Branch& branch, int last_state);

  const MixedGraph& graph_;
  PathRule rule_;
  Control& control_;
  NodeFlags in_x_;
  NodeFlags in_y_;
  /// The fewest steps from each state to y, if nodes could repeat.
  std::vector<int> distances_;
  std::vector<Route> routes_;
  std::priority_queue<Branch, std::vector<Branch>, std::greater<>> branches_;

  int loaded_ = -1;
  /// Where each node first lies on the loaded route.
  std::vector<int> positions_;
  std::size_t search_ = 0;
  int origin_ = 0;
  /// For each node and step, the last search that may not begin with that step to that node.
  std::vector<std::size_t> taken_;
  std::vector<Trace> traces_;
  std::size_t effort_ = 0;
  std::size_t wasted_effort_ = 0;
};

}  // namespace condep
