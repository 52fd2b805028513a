#ifndef RUNNEL_KERNELS_CPU_SPARSE_BOXED_TENSOR_H_
#define RUNNEL_KERNELS_CPU_SPARSE_BOXED_TENSOR_H_

#include <memory>

#include "framework/tensor/variant.h"

namespace runnel {

// A variant that is nothing but one tensor. Three of them are a serialized sparse tensor.
class BoxedTensor final : public Variant {
 public:
  explicit BoxedTensor(const Tensor& tensor) { tensors.push_back(tensor); }
  std::shared_ptr<Variant> Clone() const override { return std::make_shared<BoxedTensor>(*this); }
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_BOXED_TENSOR_H_
