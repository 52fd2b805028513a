#ifndef RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_
#define RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/buffer_pool.h"
#include "framework/shape.h"
#include "framework/tensor.h"

namespace runnel {

class WeightStore;

// Says where the forms of a contraction's constant weights are kept.
struct ConstantWeights {
  WeightStore* store = nullptr;  // Without one, each contraction keeps its own forms.
  Tensor weight = {};
  // If the contraction is given a rearrangement of `weight`, this says which.
  std::string arrangement = {};
};

// A contraction's packed weights. They are made once if they are constant, and otherwise anew, in
// scratch memory, for each run.
class PackedWeights {
 public:
  // `form` is a name for WeightStore::GetForm.
  PackedWeights(std::optional<ConstantWeights> constant, std::string form, DataType dtype,
                int64_t size)
      : constant_(std::move(constant)), form_(std::move(form)), dtype_(dtype), size_(size) {}

  // `pack` fills the tensor that it is given. The result lasts as long as this and `scratch` do.
  absl::StatusOr<const Tensor*> Get(Scratch& scratch,
                                    absl::FunctionRef<absl::Status(Tensor&)> pack);

 private:
  std::optional<ConstantWeights> constant_;
  std::string form_;
  DataType dtype_;
  int64_t size_;
  Tensor packed_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_PACKED_WEIGHTS_H_
