#include "core/causal/learn/family_memory.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/support/random.h"

namespace condep {
namespace {

constexpr double kRoundingPerCase = 1e-9;
constexpr std::size_t kBucketsPerNode = 512;

std::size_t bucket_count(int size) {
  std::size_t count = 1;
  while (count < kBucketsPerNode * size) count *= 2;
  return count;
}

std::vector<std::uint64_t> random_keys(int size, int task) {
  RandomStream random(0, task);
  const auto half = [&] { return static_cast<std::uint64_t>(random.uniform() * 0x1p32); };
  std::vector<std::uint64_t> keys(size);
  for (std::uint64_t& key : keys) key = half() << 32, key |= half();
  return keys;
}

}  // namespace

FamilyMemory::FamilyMemory(const Families& families, const Knowledge& knowledge,
                           std::size_t most_bytes, Control& control)
    : families_(families),
      knowledge_(knowledge),
      control_(control),
      tolerance_(kRoundingPerCase * families.cases()),
      node_keys_(random_keys(size(), 0)),
      parent_keys_(random_keys(size(), 1)),
      buckets_(bucket_count(size())),
      most_bytes_(most_bytes) {}

const Family* FamilyMemory::find(std::uint64_t key) const {
  const Family* family = buckets_[key & (buckets_.size() - 1)].load(std::memory_order_acquire);
  while (family != nullptr && family->key != key) family = family->next;
  return family;
}

// Two threads may add the same family. Either copy serves.
void FamilyMemory::insert(Family* family) {
  std::atomic<Family*>& bucket = buckets_[family->key & (buckets_.size() - 1)];
  family->next = bucket.load();
  while (!bucket.compare_exchange_weak(family->next, family)) continue;
  ++count_;
}

const Family* FamilyMemory::family(int node, std::vector<int> parents) {
  std::uint64_t key = node_keys_[node];
  for (const int parent : parents) key ^= parent_keys_[parent];
  if (const Family* known = find(key)) return known;

  control_.check();
  const FamilyFit fit = families_.fit(node, parents);
  auto family = std::make_unique<Family>();
  family->node = node;
  family->score = fit.score;
  family->key = key;
  family->marks.resize(size() / 64 + 1);
  const auto mark = [&](int other) { family->marks[other >> 6] |= 1ULL << (other & 63); };
  double best = tolerance_;
  for (const int parent : parents) {
    mark(parent);
    if (fit.gains[parent] > best && !knowledge_.is_required(parent, node)) {
      best = fit.gains[parent];
      family->drop = parent;
    }
  }
  std::vector<std::pair<double, int>> additions;
  additions.reserve(size());
  for (int other = 0; other < size(); ++other) {
    if (fit.gains[other] > tolerance_ && !family->is_marked(other) &&
        knowledge_.is_allowed(other, node)) {
      mark(other);
      additions.emplace_back(-fit.gains[other], other);
    }
  }
  std::sort(additions.begin(), additions.end());
  family->additions.reserve(additions.size());
  for (const auto& addition : additions) family->additions.push_back(addition.second);
  family->parents = std::move(parents);
  // The allocator's own share is about as much again as the struct.
  bytes_ += 2 * sizeof(Family) + sizeof(std::uint64_t) * family->marks.size() +
            sizeof(std::uint16_t) * additions.size() + sizeof(int) * family->parents.size();
  insert(family.get());
  return family.release();
}

const Family* FamilyMemory::toggled(const Family& family, int other) {
  if (const Family* known = find(family.key ^ parent_keys_[other])) return known;
  std::vector<int> parents = family.parents;
  const auto place = std::lower_bound(parents.begin(), parents.end(), other);
  if (place != parents.end() && *place == other) {
    parents.erase(place);
  } else {
    parents.insert(place, other);
  }
  return this->family(family.node, std::move(parents));
}

void FamilyMemory::make_room(const std::vector<const Family*>& kept) {
  if (is_full()) {
    rebuild(buckets_.size(), [&](const Family& family) { return kept[family.node] == &family; });
    bytes_ = 0;
  } else if (count_ > buckets_.size()) {
    rebuild(4 * buckets_.size(), [](const Family&) { return true; });
  }
}

void FamilyMemory::rebuild(std::size_t buckets, const std::function<bool(const Family&)>& keeps) {
  std::vector<std::atomic<Family*>> old(buckets);
  old.swap(buckets_);
  count_ = 0;
  for (const std::atomic<Family*>& bucket : old) {
    for (Family* next = bucket.load(std::memory_order_relaxed); next != nullptr;) {
      std::unique_ptr<Family> family(next);
      next = family->next;
      if (keeps && keeps(*family)) insert(family.release());
    }
  }
}

}  // namespace condep
