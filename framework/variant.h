#ifndef RUNNEL_FRAMEWORK_VARIANT_H_
#define RUNNEL_FRAMEWORK_VARIANT_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/shape.h"
#include "framework/tensor.h"

namespace runnel {

// The value of an element of a variant tensor. It is immutable while anything shares it.
class Variant : public Object {
 public:
  // A copy that shares the tensors.
  virtual std::shared_ptr<Variant> Clone() const = 0;
  size_t overhead_bytes() const override { return tensors.capacity() * sizeof(Tensor); }

  std::vector<Tensor> tensors;
};

// An element of `tensors` that holds no value has not been set, and reads as zeros.
class TensorList final : public Variant {
 public:
  std::shared_ptr<Variant> Clone() const override;
  int64_t size() const { return static_cast<int64_t>(tensors.size()); }

  DataType element_dtype = DataType::kInvalid;
  Shape element_shape = Shape::UnknownRank();
  int64_t max_size = -1;  // No limit.
};

class Optional final : public Variant {
 public:
  std::shared_ptr<Variant> Clone() const override;

  bool has_value = false;
};

// Applies `change` to `tensor`, unless it holds variants. Those are cloned, and it applies to each
// tensor inside.
absl::StatusOr<Tensor> MapLeaves(Tensor tensor,
                                 absl::FunctionRef<absl::StatusOr<Tensor>(Tensor)> change);

// Returns `tensor`, copying whatever part of it is borrowed, so that it may outlive the run.
absl::StatusOr<Tensor> Retain(Tensor tensor);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_VARIANT_H_
