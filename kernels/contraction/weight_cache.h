#ifndef RUNNEL_KERNELS_CONTRACTION_WEIGHT_CACHE_H_
#define RUNNEL_KERNELS_CONTRACTION_WEIGHT_CACHE_H_

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/buffer_pool.h"
#include "framework/shape.h"
#include "framework/tensor.h"

namespace runnel {

// The packed forms of one node's constant weights, shared by all threads. Thread-safe.
class WeightCache {
 public:
  // Different input shapes may want different layouts. Past this many, the oldest goes.
  static constexpr size_t kMaxLayouts = 4;

  // `layout` identifies what `pack` makes.
  absl::StatusOr<Tensor> GetOrPack(const std::string& layout,
                                   absl::FunctionRef<absl::StatusOr<Tensor>()> pack);

 private:
  std::mutex mutex_;
  std::vector<std::pair<std::string, Tensor>> packed_;
};

// A contraction's packed weights: from the cache if they are constant, and otherwise made anew, in
// scratch memory, for each run.
class PackedWeights {
 public:
  PackedWeights(WeightCache* cache, std::string layout, DataType dtype, int64_t size)
      : cache_(cache), layout_(std::move(layout)), dtype_(dtype), size_(size) {}

  // `pack` fills the tensor that it is given. The result lasts as long as this and `scratch` do.
  absl::StatusOr<const Tensor*> Get(Scratch& scratch,
                                    absl::FunctionRef<absl::Status(Tensor&)> pack);

 private:
  WeightCache* cache_;
  std::string layout_;
  DataType dtype_;
  int64_t size_;
  Tensor cached_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_WEIGHT_CACHE_H_
