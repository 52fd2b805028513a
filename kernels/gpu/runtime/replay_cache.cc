#include "kernels/gpu/runtime/replay_cache.h"

namespace runnel::gpu {

Recording* ReplayCache::Find(const std::vector<int64_t>& words) {
  auto entry = entries_.find(words);
  if (entry == entries_.end()) {
    if (sightings_.size() == kMaxSightings) sightings_.clear();
    // Evicting would make a run that is larger than the cache record every batch anew.
    if (sightings_.insert(entries_.hash_function()(words)).second ||
        words_ + words.size() > kMaxWords)
      return nullptr;
    entry = entries_.try_emplace(words).first;
    words_ += words.size();
  }
  entry->second.last_run = run_;
  return &entry->second.recording;
}

void ReplayCache::EndRun() {
  ++run_;
  absl::erase_if(entries_, [&](const auto& entry) {
    const bool is_stale = run_ - entry.second.last_run > kMaxIdleRuns;
    if (is_stale) words_ -= entry.first.size();
    return is_stale;
  });
}

}  // namespace runnel::gpu
