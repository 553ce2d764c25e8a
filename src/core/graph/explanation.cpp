#include "core/graph/explanation.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace condep {
namespace {

/// How a path has come to its last node; kCausal is by forward steps alone.
enum Phase { kStart, kCausal, kByHead, kByTail, kPhaseCount };

}  // namespace

Explanation::Explanation(const MixedGraph& graph, const Question& question)
    : graph_(graph), question_(question), nearest_given_(graph.size(), -1) {
  std::vector<int> distances(graph.size(), graph.size());
  for (const int node : question.given) {
    nearest_given_[node] = node;
    distances[node] = 0;
  }
  for (int rank = graph.size() - 1; rank >= 0; --rank) {
    const int node = graph.node_at(rank);
    for (const int child : graph.children(node)) {
      if (distances[child] + 1 >= distances[node]) continue;
      distances[node] = distances[child] + 1;
      nearest_given_[node] = nearest_given_[child];
    }
  }
}

PathList Explanation::paths(PathKind kind, std::size_t max_paths, Control& control) const {
  if (kind == PathKind::kBiasing) return biasing_paths(max_paths, control);
  PathList list =
      PathLister(graph_, question_.x, question_.y, open_path(true, true), control).take(max_paths);
  if (kind == PathKind::kOpen || !list.complete) return list;

  // Every open path is in the list by now, so there are at most max_paths to skip.
  PathList all = PathLister(graph_, question_.x, question_.y, any_path(), control).take(max_paths);
  list.complete = all.complete;
  for (Path& path : all.paths) {
    if (list.paths.size() < max_paths && !is_open(path)) list.paths.push_back(std::move(path));
  }
  return list;
}

Passage Explanation::passage(const Path& path, std::size_t position) const {
  if (position == 0 || position == path.steps.size()) return {};
  const int node = path.nodes[position];
  const Mark in = mark_arriving(path.steps[position - 1]);
  const Step step = path.steps[position];
  const bool blocked = blocks(node, in, step);
  if (is_collider(in, step)) return {Junction::kCollider, blocked, nearest_given_[node]};
  return {in == Mark::kTail && step == Step::kForward ? Junction::kFork : Junction::kChain,
          blocked};
}

bool Explanation::blocks(int node, Mark in, Step step) const {
  return is_collider(in, step) ? nearest_given_[node] < 0 : nearest_given_[node] == node;
}

bool Explanation::is_open(const Path& path) const {
  for (std::size_t position = 1; position < path.steps.size(); ++position) {
    if (passage(path, position).blocks) return false;
  }
  return true;
}

/// The arguments say which marks the path's first edge may have at x.
PathRule Explanation::open_path(bool leaves_by_tail, bool leaves_by_head) const {
  const auto next = [this, leaves_by_tail, leaves_by_head](int node, int phase, Step step) -> int {
    const bool forward = step == Step::kForward;
    const bool allowed = phase == kStart
                             ? (forward ? leaves_by_tail : leaves_by_head)
                             : !blocks(node, phase == kByTail ? Mark::kTail : Mark::kHead, step);
    if (!allowed) return PathRule::kStop;
    if (forward && phase <= kCausal) return kCausal;
    return mark_arriving(step) == Mark::kHead ? kByHead : kByTail;
  };
  return {kPhaseCount, next};
}

// A shortest walk that sets out along an arrow and later turns back may repeat a node, so the
// lister may give up on those. Listed apart, they cannot hold up the back-door paths.
PathList Explanation::biasing_paths(std::size_t max_paths, Control& control) const {
  PathRule turning = open_path(true, false);
  turning.unfinished = kCausal;
  const PathList front =
      PathLister(graph_, question_.x, question_.y, turning, control).take(max_paths);
  const PathList back =
      PathLister(graph_, question_.x, question_.y, open_path(false, true), control).take(max_paths);

  PathList list;
  std::merge(back.paths.begin(), back.paths.end(), front.paths.begin(), front.paths.end(),
             std::back_inserter(list.paths),
             [](const Path& a, const Path& b) { return a.steps.size() < b.steps.size(); });
  list.complete = front.complete && back.complete && list.paths.size() <= max_paths;
  list.paths.resize(std::min(list.paths.size(), max_paths));
  return list;
}

}  // namespace condep
