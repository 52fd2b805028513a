#ifndef RUNNEL_FRAMEWORK_TENSOR_VARIANT_H_
#define RUNNEL_FRAMEWORK_TENSOR_VARIANT_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// A Variant is the value of one element of a tensor of TensorFlow's variant dtype. It is immutable
// while anything shares it.
class Variant : public Object {
 public:
  // Returns a shallow copy, which shares the tensors.
  virtual std::shared_ptr<Variant> Clone() const = 0;
  size_t overhead_bytes() const override { return tensors.capacity() * sizeof(Tensor); }

  std::vector<Tensor> tensors;
};

// A TensorList is the value that the TensorList ops work on. An element of `tensors` without a
// value has not been set, and reads as zeros.
class TensorList final : public Variant {
 public:
  std::shared_ptr<Variant> Clone() const override;
  int64_t size() const { return static_cast<int64_t>(tensors.size()); }

  DataType element_dtype = DataType::kInvalid;
  Shape element_shape = Shape::UnknownRank();
  int64_t max_size = -1;  // -1 means that there is no limit.
};

// An Optional is the value that the Optional ops work on: some tensors, or none.
class Optional final : public Variant {
 public:
  std::shared_ptr<Variant> Clone() const override;

  bool has_value = false;
};

// Applies `change` to `tensor`. If `tensor` holds variants, they are cloned and `change` is applied
// to each tensor inside them instead.
absl::StatusOr<Tensor> MapLeaves(Tensor tensor,
                                 absl::FunctionRef<absl::StatusOr<Tensor>(Tensor)> change);

// Returns `tensor`, copying whatever part of it is borrowed, so that it may outlive the run.
absl::StatusOr<Tensor> Retain(Tensor tensor);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_VARIANT_H_
