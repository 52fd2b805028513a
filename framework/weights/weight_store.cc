#include "framework/weights/weight_store.h"

#include "absl/synchronization/mutex.h"

namespace runnel {

std::shared_ptr<Weight> WeightStore::Intern(std::shared_ptr<Weight> weight) {
  // Sparse weights may have equal fingerprints, and comparing all of those would take quadratic
  // time.
  constexpr int kMostComparisons = 8;
  if (weight->narrow() != nullptr) {
    if (std::shared_ptr<Weight> narrow = Intern(weight->narrow()); narrow != weight->narrow())
      weight = std::make_shared<Weight>(std::move(narrow), weight->dequantization());
  }
  {
    const absl::MutexLock lock(mutex_);
    const auto [first, end] = by_fingerprint_.equal_range(weight->fingerprint());
    for (auto entry = first; entry != end; ++entry) {
      if (!entry->second.owner_before(weight) && !weight.owner_before(entry->second)) return weight;
    }
    int comparisons = 0;
    for (auto entry = first; entry != end && comparisons < kMostComparisons; ++entry) {
      std::shared_ptr<Weight> known = entry->second.lock();
      if (known == nullptr) continue;
      if (known->Equals(*weight)) return known;
      ++comparisons;
    }
    if (by_fingerprint_.size() > 2 * size_after_sweep_) {
      std::erase_if(by_fingerprint_, [](const auto& entry) { return entry.second.expired(); });
      size_after_sweep_ = by_fingerprint_.size();
    }
    by_fingerprint_.emplace(weight->fingerprint(), weight);
  }
  if (cache_ != nullptr &&
      static_cast<size_t>(weight->size()) * ElementSize(weight->dtype()) >= Weight::kLeastBytes)
    weight->UseCache(cache_);
  return weight;
}

std::vector<std::shared_ptr<Weight>> WeightStore::Weights() {
  const absl::MutexLock lock(mutex_);
  std::vector<std::shared_ptr<Weight>> weights;
  for (const auto& [fingerprint, known] : by_fingerprint_) {
    if (std::shared_ptr<Weight> weight = known.lock()) weights.push_back(std::move(weight));
  }
  return weights;
}

void WeightStore::DropIdleForms() {
  for (const std::shared_ptr<Weight>& weight : Weights()) weight->DropIdleForms();
}

WeightBytes WeightStore::bytes() {
  WeightBytes total;
  for (const std::shared_ptr<Weight>& weight : Weights()) weight->AddBytesTo(total);
  return total;
}

}  // namespace runnel
