#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace condep {

/// Two nodes of an undirected graph.
struct Pair {
  int from;
  int to;
};

/// A simple undirected graph on the nodes 0..size-1, as sorted lists of neighbours.
class UndirectedGraph {
 public:
  explicit UndirectedGraph(int size = 0) : neighbours_(size) {}
  /// A pair that is listed twice, in either order, is one edge.
  UndirectedGraph(int size, const std::vector<Pair>& edges);

  int size() const { return static_cast<int>(neighbours_.size()); }
  std::size_t edge_count() const { return edge_count_; }
  /// The number of pairs without an edge.
  std::size_t gap_count() const {
    return neighbours_.size() * (neighbours_.size() - 1) / 2 - edge_count_;
  }
  const std::vector<int>& neighbours(int node) const { return neighbours_[node]; }
  int degree(int node) const { return static_cast<int>(neighbours_[node].size()); }
  bool has_edge(int from, int to) const {
    return std::binary_search(neighbours_[from].begin(), neighbours_[from].end(), to);
  }

  /// The edge must be absent.
  void add_edge(int from, int to);
  /// The edge must be present.
  void remove_edge(int from, int to);

  /// Every edge once, with from < to, sorted by `from` and then `to`.
  std::vector<Pair> edges() const;
  /// The other nodes that are not joined to `node`, in order.
  std::vector<int> non_neighbours(int node) const;
  UndirectedGraph complement() const;

 private:
  std::vector<std::vector<int>> neighbours_;
  std::size_t edge_count_ = 0;
};

}  // namespace condep
