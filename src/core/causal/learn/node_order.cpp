#include "core/causal/learn/node_order.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>

#include "core/support/parallel.h"

namespace condep {

NodeOrder::NodeOrder(FamilyMemory& memory, Control& control)
    : memory_(&memory), ranks_(memory.size(), 2 * memory.size()), families_(memory.size()) {
  const Knowledge& knowledge = memory.knowledge();
  const int size = memory.size();
  const int waiting = 2 * size;
  // Among nodes that nothing explains yet, the first is the one that could be explained best.
  std::vector<double> alone(size);
  std::vector<double> promise(size);
  std::vector<double> signatures(size);
  const int workers = control.workers(size, 3 * memory.families().nanoseconds() * size);
  parallel_for(control, size, workers, [&](std::size_t node, int) {
    const Family* family = memory.family(static_cast<int>(node), knowledge.required[node]);
    families_[node] = family;
    alone[node] = family->score;
    for (std::size_t k = 0; k < std::min<std::size_t>(family->additions.size(), 2); ++k) {
      promise[node] += family->score - memory.toggled(*family, family->additions[k])->score;
    }
    promise[node] = std::round(promise[node] / memory.tolerance());
    signatures[node] = memory.families().signature(family->node);
  });
  for (int place = 0, tier = 0; place < size; ++place) {
    control.check();
    const auto merit = [&](int node) {
      return std::tuple(-std::max(knowledge.tiers[node], tier),
                        alone[node] - families_[node]->score, promise[node], signatures[node]);
    };
    int best = -1;
    for (int node = 0; node < size; ++node) {
      if (ranks_[node] != waiting || (best >= 0 && merit(node) <= merit(best))) continue;
      const std::vector<int>& first = knowledge.required[node];
      if (std::all_of(first.begin(), first.end(), [&](int u) { return ranks_[u] != waiting; })) {
        best = node;
      }
    }
    nodes_.push_back(best);
    ranks_[best] = 2 * place;
    tier = std::max(tier, knowledge.tiers[best]);
    for (int node = 0; node < size; ++node) {
      if (ranks_[node] == waiting && families_[node]->is_marked(best)) {
        families_[node] = settled(families_[node]);
      }
    }
    memory.make_room(families_);
  }
}

double NodeOrder::score() const {
  double sum = 0;
  for (const Family* family : families_) sum += family->score;
  return sum;
}

const Family* NodeOrder::settled(const Family* family) const {
  const int rank = ranks_[family->node];
  for (;;) {
    int step = family->drop;
    if (step == Family::kNoDrop) {
      const auto addition = std::find_if(family->additions.begin(), family->additions.end(),
                                         [&](int other) { return ranks_[other] < rank; });
      if (addition == family->additions.end()) return family;
      step = *addition;
    }
    const Family* next = memory_->toggled(*family, step);
    // Where a fit is almost exact, rounding could otherwise lead round in a circle.
    if (!(next->score < family->score)) return family;
    family = next;
  }
}

// Null if `other` is a required parent that now comes later.
const Family* NodeOrder::after_passing(const Family* family, int other) const {
  if (!family->is_marked(other)) return family;
  if (std::binary_search(family->parents.begin(), family->parents.end(), other)) {
    if (memory_->knowledge().is_required(other, family->node)) return nullptr;
    family = memory_->toggled(*family, other);
  }
  return settled(family);
}

void NodeOrder::explore(int node, int goal, Journey& journey) {
  const int start = place_of(node);
  const int step = goal < start ? -1 : 1;
  const Family* own = families_[node];
  double change = 0;
  journey.passings.clear();
  int place = start;
  for (; place != goal; place += step) {
    const int other = nodes_[place + step];
    const Family* theirs = families_[other];
    if (!own->is_marked(other) && !theirs->is_marked(node)) continue;
    ranks_[node] = ranks_[other] + step;
    Passing passing{place + step, after_passing(own, other), after_passing(theirs, node), 0};
    if (passing.own == nullptr || passing.other == nullptr) break;
    change += (passing.own->score - own->score) + (passing.other->score - theirs->score);
    passing.change = change;
    journey.passings.push_back(passing);
    own = passing.own;
  }
  journey.last = place;
  ranks_[node] = 2 * start;
}

void NodeOrder::replace(const Family* family) {
  const Family*& old = families_[family->node];
  if (old->key == family->key) return;
  std::vector<int> parents = old->parents;
  parents.insert(parents.end(), family->parents.begin(), family->parents.end());
  std::sort(parents.begin(), parents.end(), [&](int a, int b) { return ranks_[a] < ranks_[b]; });
  touched_.push_back(family->node);
  touched_.insert(touched_.end(), parents.begin(), parents.end());
  old = family;
}

void NodeOrder::travel(int node, const Journey& journey, int place) {
  const int start = place_of(node);
  const Family* own = families_[node];
  for (const Passing& passing : journey.passings) {
    if (std::abs(passing.place - start) > std::abs(place - start)) break;
    own = passing.own;
    replace(passing.other);
  }
  replace(own);
  for (int at = start, step = place < start ? -1 : 1; at != place; at += step) {
    nodes_[at] = nodes_[at + step];
    ranks_[nodes_[at]] = 2 * at;
  }
  nodes_[place] = node;
  ranks_[node] = 2 * place;
}

void NodeOrder::move(int node, int place) {
  touched_.clear();
  explore(node, place, journeys_[0]);
  travel(node, journeys_[0], journeys_[0].last);
}

bool NodeOrder::improve(int node, RandomStream* random) {
  touched_.clear();
  explore(node, 0, journeys_[0]);
  explore(node, size() - 1, journeys_[1]);
  double best = 0;
  for (const Journey& journey : journeys_) {
    for (const Passing& passing : journey.passings) best = std::min(best, passing.change);
  }
  const bool gains = best < -memory_->tolerance();
  if (!gains && random == nullptr) return false;

  // The score is level from one passing to the next, so the best places come in stretches.
  const int start = place_of(node);
  int places = 0;
  int goal = start;
  for (const Journey& journey : journeys_) {
    const int step = &journey == journeys_.data() ? -1 : 1;
    const std::vector<Passing>& passings = journey.passings;
    for (std::size_t k = 0; k <= passings.size(); ++k) {
      if ((k == 0 ? 0 : passings[k - 1].change) > best + memory_->tolerance()) continue;
      const int first = k == 0 ? start : passings[k - 1].place;
      const int length =
          std::abs((k < passings.size() ? passings[k].place : journey.last + step) - first);
      places += length;
      const int drawn = random ? static_cast<int>(random->below(places)) : places - length;
      if (drawn < length && (random || drawn == 0)) goal = first + step * drawn;
    }
  }
  travel(node, journeys_[goal < start ? 0 : 1], goal);
  return gains;
}

}  // namespace condep
