#include "core/causal/learn/order_search.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/causal/learn/node_order.h"
#include "core/support/parallel.h"

namespace condep {
namespace {

constexpr int kMostExactNodes = 6;
// bench/studies/dag-learn-settings.R shows what the restarts gain with these.
constexpr int kMostMoves = 3;
constexpr std::size_t kLeastShakes = 16;
// A repair stops after so many passings, which bounds what it adds to the memory.
constexpr std::size_t kMostPassings = 8000;
constexpr std::size_t kLeastBatch = 12;

/// For each set of nodes, as bits, the best family of `node` with parents in it, or null.
std::vector<const Family*> best_within_sets(FamilyMemory& memory, int node) {
  const Knowledge& knowledge = memory.knowledge();
  std::vector<const Family*> best(1 << memory.size());
  for (std::size_t set = 0; set < best.size(); ++set) {
    if ((set >> node & 1) != 0) continue;
    std::vector<int> parents;
    bool obeys = true;
    const auto offer = [&](const Family* family) {
      if (family && (!best[set] || family->score < best[set]->score)) best[set] = family;
    };
    for (int other = 0; other < memory.size(); ++other) {
      const bool is_in = (set >> other & 1) != 0;
      obeys &= is_in ? knowledge.is_allowed(other, node) : !knowledge.is_required(other, node);
      if (!is_in) continue;
      parents.push_back(other);
      offer(best[set ^ (1U << other)]);
    }
    if (obeys) offer(memory.family(node, parents));
  }
  return best;
}

/// Dynamic programming over sets of nodes (Silander and Myllymaki 2006).
std::vector<const Family*> exact_families(FamilyMemory& memory) {
  const int size = memory.size();
  std::vector<std::vector<const Family*>> within(size);
  for (int node = 0; node < size; ++node) within[node] = best_within_sets(memory, node);
  std::vector<std::vector<const Family*>> dags(1 << size);
  std::vector<double> scores(dags.size());
  dags[0].resize(size);
  for (std::size_t set = 1; set < dags.size(); ++set) {
    for (int last = 0; last < size; ++last) {
      const std::size_t rest = set ^ (1U << last);
      if (rest > set || dags[rest].empty() || within[last][rest] == nullptr) continue;
      const double score = scores[rest] + within[last][rest]->score;
      if (!dags[set].empty() && score > scores[set] - memory.tolerance()) continue;
      scores[set] = score;
      dags[set] = dags[rest];
      dags[set][last] = within[last][rest];
    }
  }
  return dags.back();
}

/// The parents and children of `node`, in their order.
std::vector<int> adjacent_nodes(const NodeOrder& order, int node) {
  std::vector<int> nodes;
  for (int place = 0; place < order.size(); ++place) {
    const int other = order.node_at(place);
    const bool is_earlier = place < order.place_of(node);
    const Family& later = *order.families()[is_earlier ? node : other];
    if (later.is_marked(is_earlier ? other : node)) nodes.push_back(other);
  }
  return nodes;
}

/// Moves a few nodes to the front, along a random walk from `node`. Then improves the places of the
/// nodes that this affects.
void shake(NodeOrder& order, int node, RandomStream& random) {
  std::vector<int> queue;
  std::vector<bool> is_queued(order.size());
  const auto enqueue = [&](const std::vector<int>& nodes) {
    for (const int each : nodes) {
      if (!is_queued[each]) queue.push_back(each);
      is_queued[each] = true;
    }
  };
  std::vector<int> moved;
  for (std::size_t moves = 1 + random.below(kMostMoves); moves > 0; --moves) {
    const std::vector<int> near = adjacent_nodes(order, node);
    if (near.empty()) break;
    const int other = near[random.below(near.size())];
    order.move(node, 0);
    moved.push_back(node);
    enqueue(order.touched());
    node = other;
  }
  // Were the moved nodes first, they would just go back.
  random.shuffle(queue);
  std::stable_partition(queue.begin(), queue.end(), [&](int each) {
    return std::find(moved.begin(), moved.end(), each) == moved.end();
  });
  for (std::size_t next = 0, passings = 0; next < queue.size() && passings < kMostPassings;
       ++next) {
    const int each = queue[next];
    if (order.improve(each, nullptr)) enqueue(order.touched());
    is_queued[each] = false;
    passings += order.passings();
  }
}

class OrderSearch {
 public:
  OrderSearch(FamilyMemory& memory, Control& control)
      : memory_(memory), control_(control), order_(memory, control), random_(0, 0) {}

  const NodeOrder& order() const { return order_; }

  /// Moves nodes to their best places until none gains by that.
  void descend() {
    const std::size_t batch = std::max<std::size_t>(kLeastBatch, order_.size() / kLeastBatch);
    for (bool has_gained = true; has_gained;) {
      const std::vector<int> nodes = shuffled_nodes();
      has_gained = false;
      for (std::size_t first = 0; first < nodes.size(); first += batch) {
        const auto improve = [&](NodeOrder& order, std::size_t k) {
          order.improve(nodes[first + k], nullptr);
        };
        has_gained |= keep_gains(std::min(batch, nodes.size() - first), improve);
      }
    }
  }

  /// Gives some nodes any of their best places, since an equivalent DAG can open ways that were
  /// closed. Then shakes the order at some nodes, and keeps what lowers the score.
  void restart() {
    for (const int node : some_nodes()) {
      control_.check();
      order_.improve(node, &random_);
      memory_.make_room(order_.families());
    }
    const std::vector<int> nodes = some_nodes();
    keep_gains(nodes.size(), [&](NodeOrder& order, std::size_t k) {
      RandomStream random(1, shakes_ + k);
      shake(order, nodes[k], random);
    });
    shakes_ += nodes.size();
  }

 private:
  std::vector<int> shuffled_nodes() {
    std::vector<int> nodes(order_.size());
    for (int place = 0; place < order_.size(); ++place) nodes[place] = order_.node_at(place);
    random_.shuffle(nodes);
    return nodes;
  }

  /// Half the nodes; of few, more, and some twice.
  std::vector<int> some_nodes() {
    std::vector<int> nodes = shuffled_nodes();
    for (std::size_t k = 0; nodes.size() < kLeastShakes; ++k) nodes.push_back(nodes[k]);
    nodes.resize(std::max(kLeastShakes, nodes.size() / 2));
    return nodes;
  }

  /// Tries so many changes on the order as it stands, side by side. Those that lower the score are
  /// repeated one after another, on families that are known by then, and kept if they still do.
  bool keep_gains(std::size_t count, const std::function<void(NodeOrder&, std::size_t)>& change) {
    enum class Result : char { kUntried, kFails, kSucceeds };
    std::vector<Result> results(count, Result::kUntried);
    const double before = order_.score();
    const auto gains = [&](NodeOrder& trial, std::size_t k, double score) {
      change(trial, k);
      return trial.score() < score - memory_.tolerance();
    };
    // A change fits some ten families.
    const int workers = control_.workers(count, 10 * memory_.families().nanoseconds() * count);
    while (std::count(results.begin(), results.end(), Result::kUntried) > 0) {
      parallel_for(control_, count, workers, [&](std::size_t k, int) {
        if (results[k] != Result::kUntried || memory_.is_full()) return;
        NodeOrder trial = order_;
        results[k] = gains(trial, k, before) ? Result::kSucceeds : Result::kFails;
      });
      memory_.make_room(order_.families());
    }
    for (std::size_t k = 0; k < count; ++k) {
      if (results[k] == Result::kFails) continue;
      control_.check();
      NodeOrder trial = order_;
      if (gains(trial, k, order_.score())) order_ = std::move(trial);
      memory_.make_room(order_.families());
    }
    return order_.score() < before;
  }

  FamilyMemory& memory_;
  Control& control_;
  NodeOrder order_;
  RandomStream random_;
  std::size_t shakes_ = 0;
};

}  // namespace

std::vector<const Family*> best_families(FamilyMemory& memory, int restarts, Control& control) {
  if (memory.size() <= kMostExactNodes) return exact_families(memory);
  Progress progress(control, "Learning", restarts + 1.0);
  OrderSearch search(memory, control);
  search.descend();
  for (int round = 0; round < restarts; ++round) {
    progress.advance();
    search.restart();
  }
  search.descend();
  return search.order().families();
}

}  // namespace condep
