#include "core/graph/paths.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/graph/list_size.h"

namespace condep {
namespace {

constexpr int kFar = std::numeric_limits<int>::max();
// In edges looked at, which comes to about a tenth of a second.
constexpr std::size_t kMostWastedEffort = 2'000'000;

Step reversed(Step step) { return step_between(mark_arriving(step), mark_leaving(step)); }

}  // namespace

PathRule any_path() {
  return {1, [](int, int, Step) { return 0; }};
}

PathRule directed_path() {
  return {1, [](int, int, Step step) { return step == Step::kForward ? 0 : PathRule::kStop; }};
}

PathLister::PathLister(const MixedGraph& graph, const NodeSet& x, const NodeSet& y, PathRule rule,
                       Control& control)
    : graph_(graph),
      rule_(std::move(rule)),
      control_(control),
      in_x_(flags_of(x, graph.size())),
      in_y_(flags_of(y, graph.size())),
      distances_(state_of(graph.size(), 0), kFar),
      positions_(graph.size(), kFar),
      taken_(slot_of(graph.size(), Step::kBackward)),
      traces_(distances_.size()) {
  measure_distances(nodes_of(in_y_));
  for (const int node : nodes_of(in_x_)) {
    routes_.push_back({{{node}, {}}, {0}});
    add_branches(static_cast<int>(routes_.size()) - 1, 1);
  }
}

std::optional<Path> PathLister::next() {
  while (!branches_.empty() && wasted_effort_ < kMostWastedEffort) {
    control_.check();
    Branch branch = branches_.top();
    branches_.pop();
    const int last_state = shortest_ending(branch);
    if (last_state < 0) continue;
    if (traces_[last_state].length > branch.least_length) {
      branch.least_length = traces_[last_state].length;
      branches_.push(branch);
      continue;
    }

    add_route(branch, last_state);
    const int route = static_cast<int>(routes_.size()) - 1;
    const Path& path = routes_[route].path;
    const int length = static_cast<int>(path.steps.size());
    load(route);
    int unrepeated = 0;
    while (unrepeated < length && positions_[path.nodes[unrepeated]] == unrepeated) ++unrepeated;
    add_branches(route, unrepeated);
    const std::size_t effort = std::exchange(effort_, 0);
    if (unrepeated == length) return path;
    wasted_effort_ += effort + length;
  }
  return std::nullopt;
}

PathList PathLister::take(std::size_t count) {
  PathList list;
  ListSize size;
  Progress progress(control_, "Listing paths", 0);
  while (std::optional<Path> path = next()) {
    if (list.paths.size() == count) {
      list.complete = false;
      return list;
    }
    size.add(path->nodes.size());
    list.paths.push_back(std::move(*path));
    progress.advance();
  }
  list.complete = branches_.empty();
  return list;
}

void PathLister::measure_distances(const NodeSet& y) {
  std::vector<int> queue;
  const auto settle = [&](int state, int distance) {
    distances_[state] = distance;
    queue.push_back(state);
  };
  for (const int node : y) {
    for (int phase = 0; phase < rule_.phases; ++phase) {
      if (phase != rule_.unfinished) settle(state_of(node, phase), 0);
    }
  }
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const int state = queue[i];
    for (const Step back : kSteps) {
      for (const int node : graph_.neighbours(state / rule_.phases, back)) {
        if (in_x_[node] || in_y_[node]) continue;
        for (int phase = 0; phase < rule_.phases; ++phase) {
          if (distances_[state_of(node, phase)] == kFar &&
              rule_.next(node, phase, reversed(back)) == state % rule_.phases) {
            settle(state_of(node, phase), distances_[state] + 1);
          }
        }
      }
    }
  }
}

void PathLister::load(int route) {
  if (route == loaded_) return;
  if (loaded_ >= 0) {
    for (const int node : routes_[loaded_].path.nodes) positions_[node] = kFar;
  }
  const NodeSet& nodes = routes_[route].path.nodes;
  for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) positions_[nodes[i]] = i;
  loaded_ = route;
}

void PathLister::begin_search(int route, int position) {
  load(route);
  ++search_;
  origin_ = state_of(routes_[route].path.nodes[position], routes_[route].phases[position]);
  for (const Route* other = &routes_[route]; other->parent >= 0; other = &routes_[other->parent]) {
    taken_[slot_of(other->path.nodes[position + 1], other->path.steps[position])] = search_;
    if (other->fork != position) break;
  }
}

/// Calls `visit(state, step)` for the moves that can still end in y and avoid the loaded route up
/// to `position`.
template <class Visit>
void PathLister::for_each_move(int state, int position, const Visit& visit) const {
  const int node = state / rule_.phases;
  for (const Step step : kSteps) {
    if (!graph_.has_step(step)) continue;
    const int phase = rule_.next(node, state % rule_.phases, step);
    if (phase == PathRule::kStop) continue;
    for (const int next : graph_.neighbours(node, step)) {
      if (positions_[next] <= position || distances_[state_of(next, phase)] == kFar) continue;
      if (state == origin_ && taken_[slot_of(next, step)] == search_) continue;
      visit(state_of(next, phase), step);
    }
  }
}

/// Adds the branches of a route from its fork to just before position `end`.
void PathLister::add_branches(int route, int end) {
  for (int position = routes_[route].fork; position < end; ++position) {
    begin_search(route, position);
    int least = kFar;
    for_each_move(origin_, position,
                  [&](int state, Step) { least = std::min(least, distances_[state]); });
    if (least < kFar) branches_.push({position + 1 + least, route, position});
  }
}

/// An A* search for the branch's shortest walk. Returns its last state, or -1.
int PathLister::shortest_ending(const Branch& branch) {
  begin_search(branch.route, branch.position);
  // Among equal bounds, the state nearest to y goes first.
  using Entry = std::tuple<int, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  const auto expand = [&](int state, int length) {
    for_each_move(state, branch.position, [&](int next, Step step) {
      ++effort_;
      if (traces_[next].search == search_ && traces_[next].length <= length + 1) return;
      traces_[next] = {search_, length + 1, state, step};
      frontier.emplace(length + 1 + distances_[next], distances_[next], next);
    });
  };

  expand(origin_, branch.position);
  while (!frontier.empty()) {
    const auto [bound, distance, state] = frontier.top();
    frontier.pop();
    if (distance == 0) return state;
    if (bound - distance == traces_[state].length) expand(state, bound - distance);
  }
  return -1;
}

void PathLister::add_route(const Branch& branch, int last_state) {
  Route route = routes_[branch.route];
  route.parent = branch.route;
  route.fork = branch.position;
  const int length = traces_[last_state].length;
  route.path.nodes.resize(length + 1);
  route.path.steps.resize(length);
  route.phases.resize(length + 1);
  for (int i = length, state = last_state; i > route.fork; --i, state = traces_[state].previous) {
    route.path.nodes[i] = state / rule_.phases;
    route.path.steps[i - 1] = traces_[state].step;
    route.phases[i] = state % rule_.phases;
  }
  routes_.push_back(std::move(route));
}

}  // namespace condep
