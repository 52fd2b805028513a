#ifndef RUNNEL_KERNELS_GPU_RUNTIME_REPLAY_CACHE_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_REPLAY_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "kernels/gpu/runtime/platform.h"

namespace runnel::gpu {

// The batches of commands that keep coming back, each with what a driver has made of it. Only equal
// words replay, so a replay does just what its commands would have done, on the memory as it is.
class ReplayCache {
 public:
  static constexpr size_t kMaxWords = size_t{4} << 20;
  static constexpr size_t kMaxSightings = 4096;
  static constexpr int64_t kMaxIdleRuns = 64;

  // Returns null unless the batch has been seen before and there is room. If the recording is
  // empty, the caller is to make it. The pointer lasts until the next call.
  Recording* Find(const std::vector<int64_t>& words);
  void EndRun();

 private:
  struct Entry {
    Recording recording;
    int64_t last_run = 0;
  };

  absl::flat_hash_map<std::vector<int64_t>, Entry> entries_;
  absl::flat_hash_set<size_t> sightings_;  // The hashes of batches that have been seen once.
  size_t words_ = 0;
  int64_t run_ = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_REPLAY_CACHE_H_
