#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/causal/learn/knowledge.h"
#include "core/regression/families.h"
#include "core/support/control.h"

namespace condep {

/// A node with a set of parents, and the single steps that lower its score.
struct Family {
  static constexpr int kNoDrop = -1;

  int node = 0;
  double score = 0;
  std::vector<int> parents;              ///< sorted
  std::vector<std::uint16_t> additions;  ///< the best first
  int drop = kNoDrop;                    ///< the best parent to leave out
  std::vector<std::uint64_t> marks;      ///< a bit for each parent and addition
  std::uint64_t key = 0;
  Family* next = nullptr;  ///< in its bucket

  bool is_marked(int other) const { return ((marks[other >> 6] >> (other & 63)) & 1) != 0; }
};

/// Fits each family once. What it returns does not depend on what it remembers, so threads can
/// share it, and it can forget, without changing a result.
class FamilyMemory {
 public:
  /// The first two must outlive this.
  FamilyMemory(const Families& families, const Knowledge& knowledge, std::size_t most_bytes,
               Control& control);
  ~FamilyMemory() { rebuild(0, {}); }
  FamilyMemory(const FamilyMemory&) = delete;
  FamilyMemory& operator=(const FamilyMemory&) = delete;

  int size() const { return families_.size(); }
  const Knowledge& knowledge() const { return knowledge_; }
  const Families& families() const { return families_; }
  /// Scores that are closer differ by rounding.
  double tolerance() const { return tolerance_; }

  /// `parents` are sorted.
  const Family* family(int node, std::vector<int> parents);
  /// The family with `other` added to its parents, or taken from them.
  const Family* toggled(const Family& family, int other);

  bool is_full() const { return bytes_ > most_bytes_; }
  /// If the memory is full, frees all families but `kept`, which has one for each node. No other
  /// thread may be at work.
  void make_room(const std::vector<const Family*>& kept);

 private:
  const Family* find(std::uint64_t key) const;
  void insert(Family* family);
  /// Moves the families that it `keeps` into so many new buckets, and frees the others.
  void rebuild(std::size_t buckets, const std::function<bool(const Family&)>& keeps);

  const Families& families_;
  const Knowledge& knowledge_;
  Control& control_;
  double tolerance_;
  /// A family's key is the exclusive or of random numbers for its node and for each parent. Two of
  /// a million families share one with a chance of 1 in 30 million.
  std::vector<std::uint64_t> node_keys_;
  std::vector<std::uint64_t> parent_keys_;
  std::vector<std::atomic<Family*>> buckets_;  ///< lists that own their families
  std::atomic<std::size_t> count_{0};
  std::atomic<std::size_t> bytes_{0};
  std::size_t most_bytes_;
};

}  // namespace condep
