#pragma once

#include <array>
#include <vector>

#include "core/causal/learn/family_memory.h"
#include "core/support/random.h"

namespace condep {

/// An order of the nodes, and a DAG that follows it. No family can be improved by dropping a parent
/// or by adding an earlier node. Required parents come before their children.
///
/// No choice here depends on how the nodes are numbered, but for exact ties.
class NodeOrder {
 public:
  /// Keeps taking the node that is best explained by those already taken.
  NodeOrder(FamilyMemory& memory, Control& control);

  int size() const { return static_cast<int>(nodes_.size()); }
  int node_at(int place) const { return nodes_[place]; }
  int place_of(int node) const { return ranks_[node] / 2; }
  const std::vector<const Family*>& families() const { return families_; }
  double score() const;

  /// Moves `node` to `place`, or as far as required edges allow.
  void move(int node, int place);
  /// Moves `node` to its best place, if that lowers the score. With `random` it takes any of the
  /// best places, which may lead to an equivalent DAG. Returns whether the score fell.
  bool improve(int node, RandomStream* random);

  /// The nodes at the edges that the latest move changed, perhaps more than once.
  const std::vector<int>& touched() const { return touched_; }
  /// At how many places the latest improve() had to refit a family.
  std::size_t passings() const {
    return journeys_[0].passings.size() + journeys_[1].passings.size();
  }

 private:
  /// What changes when a node passes the one at `place`.
  struct Passing {
    int place;
    const Family* own;
    const Family* other;
    double change;  ///< in the score, since the node set out
  };
  /// The passings on the way in one direction, which ends at `last`.
  struct Journey {
    std::vector<Passing> passings;
    int last = 0;
  };

  const Family* settled(const Family* family) const;
  const Family* after_passing(const Family* family, int other) const;
  void explore(int node, int goal, Journey& journey);
  void travel(int node, const Journey& journey, int place);
  void replace(const Family* family);

  FamilyMemory* memory_;
  std::vector<int> nodes_;
  /// Twice each node's place, so that one on its way can stand between two others.
  std::vector<int> ranks_;
  std::vector<const Family*> families_;
  std::vector<int> touched_;
  std::array<Journey, 2> journeys_;
};

}  // namespace condep
