#include "kernels/contraction/packed_weights.h"

#include "framework/errors.h"
#include "framework/weights/weight_store.h"

namespace runnel {

absl::StatusOr<const Tensor*> PackedWeights::Get(Scratch& scratch,
                                                 absl::FunctionRef<absl::Status(Tensor&)> pack) {
  if (!constant_.has_value()) {
    RETURN_IF_ERROR(scratch.Allocate(dtype_, {size_}));
    RETURN_IF_ERROR(pack(*scratch));
    return &*scratch;
  }
  if (packed_.has_value()) return &packed_;
  const auto make = [&]() -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(dtype_, {size_}));
    RETURN_IF_ERROR(pack(packed));
    return packed;
  };
  const auto& [store, weight, arrangement] = *constant_;
  ASSIGN_OR_RETURN(packed_,
                   store == nullptr ? make() : store->GetForm(weight, arrangement + form_, make));
  return &packed_;
}

}  // namespace runnel
