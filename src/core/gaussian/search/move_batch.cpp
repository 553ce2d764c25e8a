#include "core/gaussian/search/move_batch.h"

#include <cmath>

namespace condep {
namespace {

// A node may take one move, and one more for so many edges, so that a hub needs few batches.
constexpr int kEdgesPerMove = 4;

// Edges a-b and c-d can stand in for each other if pcor(a, c) pcor(b, d) is above this.
constexpr double kParallel = 0.04;

}  // namespace

MoveBatch::MoveBatch(const Estimate& estimate)
    : estimate_(estimate),
      moved_(estimate.graph.size()),
      room_(estimate.graph.size()),
      edge_count_(estimate.graph.edge_count()) {
  for (int node = 0; node < estimate.graph.size(); ++node) {
    room_[node] = 1 + estimate.graph.degree(node) / kEdgesPerMove;
  }
}

bool MoveBatch::has_room(Move move) const {
  const auto [a, b] = move.edge;
  if (room_[a] <= 0 || room_[b] <= 0) return false;
  for (const int c : estimate_.graph.neighbours(a)) {
    for (const int d : moved_.neighbours(c)) {
      if (d == b || estimate_.precision(d, b) == 0) continue;
      if (std::abs(estimate_.partial_cor(a, c) * estimate_.partial_cor(b, d)) > kParallel) {
        return false;
      }
    }
  }
  return true;
}

void MoveBatch::take(const Candidate& candidate) {
  const Move move = candidate.move;
  defer(move);
  taken_.push_back(candidate);
  moved_.add_edge(move.edge.from, move.edge.to);
  edge_count_ = move.adds ? edge_count_ + 1 : edge_count_ - 1;
}

void MoveBatch::defer(Move move) {
  --room_[move.edge.from];
  --room_[move.edge.to];
}

}  // namespace condep
