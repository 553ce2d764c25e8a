#pragma once

// A family is a node with a set of parents. The scores here are on the scale of a deviance, lower
// for better, and their sum over a DAG's families is the same for all equivalent DAGs.

#include <cmath>
#include <vector>

namespace condep {

struct FamilyFit {
  double score = 0;
  /// For each node, how much the score falls if it joins the parents, or leaves them. Where the
  /// score would rise, and for the family's own node, this is just some number not above 0.
  std::vector<double> gains;
};

/// What a score charges for a family, besides the price of its parameters.
struct FamilyPrices {
  /// For k parents among p nodes, 2 gamma log choose(p - 1, k) (Chen and Chen 2008).
  double gamma = 0;
  /// How many times as much as usual every price is.
  double strictness = 1;

  /// The part of the first that is due to parent number `k`. It never falls below 0.
  double of_parent(int k, int size) const {
    return 2 * k >= size ? 0 : 2 * gamma * std::log(static_cast<double>(size - k) / k);
  }
};

class Families {
 public:
  virtual ~Families() = default;
  /// The number of nodes.
  virtual int size() const = 0;
  virtual double cases() const = 0;
  /// Tells apart nodes whose scores tie, by their data where that is possible.
  virtual double signature(int /*node*/) const { return 0; }
  /// About how long a fit takes.
  virtual double nanoseconds() const = 0;
  /// Safe to call from several threads at once.
  virtual FamilyFit fit(int node, const std::vector<int>& parents) const = 0;
};

}  // namespace condep
