#include "kernels/contraction/weight_cache.h"

#include "framework/errors.h"

namespace runnel {

absl::StatusOr<Tensor> WeightCache::GetOrPack(const std::string& layout,
                                              absl::FunctionRef<absl::StatusOr<Tensor>()> pack) {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, weights] : packed_) {
    if (known == layout) return weights;
  }
  ASSIGN_OR_RETURN(Tensor weights, pack());
  if (packed_.size() == kMaxLayouts) packed_.erase(packed_.begin());
  packed_.emplace_back(layout, weights);
  return weights;
}

absl::StatusOr<const Tensor*> PackedWeights::Get(Scratch& scratch,
                                                 absl::FunctionRef<absl::Status(Tensor&)> pack) {
  if (cache_ == nullptr) {
    RETURN_IF_ERROR(scratch.Allocate(dtype_, {size_}));
    RETURN_IF_ERROR(pack(*scratch));
    return &*scratch;
  }
  if (!cached_.has_value()) {
    ASSIGN_OR_RETURN(cached_, cache_->GetOrPack(layout_, [&]() -> absl::StatusOr<Tensor> {
      ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(dtype_, {size_}));
      RETURN_IF_ERROR(pack(packed));
      return packed;
    }));
  }
  return &cached_;
}

}  // namespace runnel
