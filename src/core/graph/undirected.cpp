#include "core/graph/undirected.h"

namespace condep {

UndirectedGraph::UndirectedGraph(int size, const std::vector<Pair>& edges) : neighbours_(size) {
  for (const Pair& edge : edges) {
    neighbours_[edge.from].push_back(edge.to);
    neighbours_[edge.to].push_back(edge.from);
  }
  for (std::vector<int>& list : neighbours_) {
    if (!std::is_sorted(list.begin(), list.end())) std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    edge_count_ += list.size();
  }
  edge_count_ /= 2;
}

void UndirectedGraph::add_edge(int from, int to) {
  for (const Pair end : {Pair{from, to}, Pair{to, from}}) {
    std::vector<int>& list = neighbours_[end.from];
    list.insert(std::lower_bound(list.begin(), list.end(), end.to), end.to);
  }
  ++edge_count_;
}

void UndirectedGraph::remove_edge(int from, int to) {
  for (const Pair end : {Pair{from, to}, Pair{to, from}}) {
    std::vector<int>& list = neighbours_[end.from];
    list.erase(std::lower_bound(list.begin(), list.end(), end.to));
  }
  --edge_count_;
}

std::vector<Pair> UndirectedGraph::edges() const {
  std::vector<Pair> pairs;
  pairs.reserve(edge_count_);
  for (int from = 0; from < size(); ++from) {
    for (const int to : neighbours_[from]) {
      if (from < to) pairs.push_back({from, to});
    }
  }
  return pairs;
}

std::vector<int> UndirectedGraph::non_neighbours(int node) const {
  std::vector<int> others;
  others.reserve(size() - 1 - degree(node));
  auto next = neighbours_[node].begin();
  for (int other = 0; other < size(); ++other) {
    if (next != neighbours_[node].end() && *next == other) {
      ++next;
    } else if (other != node) {
      others.push_back(other);
    }
  }
  return others;
}

UndirectedGraph UndirectedGraph::complement() const {
  UndirectedGraph result(size());
  for (int node = 0; node < size(); ++node) result.neighbours_[node] = non_neighbours(node);
  result.edge_count_ = gap_count();
  return result;
}

}  // namespace condep
