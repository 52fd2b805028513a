#include "kernels/cpu/variant_math_kernels.h"

#include <typeinfo>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/memory/budget.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/update_loops.h"

namespace runnel {
namespace {

absl::StatusOr<const Variant*> AsVariant(const ObjectRef& element) {
  const auto* variant = dynamic_cast<const Variant*>(element.get());
  if (variant == nullptr) return InvalidArgument("the variant holds no value");
  return variant;
}

absl::StatusOr<Tensor> ZerosLike(const Tensor& model) {
  if (!model.has_value()) return model;
  ASSIGN_OR_RETURN(Tensor zeros, Tensor::Allocate(model.dtype(), model.shape()));
  Clear(zeros);
  if (model.dtype() != DataType::kVariant) return zeros;
  const NestingLevel level;
  RETURN_IF_ERROR(level.Check());
  for (int64_t i = 0; i < model.size(); ++i) {
    ASSIGN_OR_RETURN(const Variant* variant, AsVariant(model.data<ObjectRef>()[i]));
    const std::shared_ptr<Variant> clone = variant->Clone();
    for (Tensor& inner : clone->tensors) {
      ASSIGN_OR_RETURN(inner, ZerosLike(inner));
    }
    zeros.data<ObjectRef>()[i] = clone;
  }
  return zeros;
}

absl::StatusOr<ObjectRef> AddVariants(const Variant& a, const Variant& b, Workers& workers) {
  if (typeid(a) != typeid(b) || a.tensors.size() != b.tensors.size()) {
    return InvalidArgument("variants of %d and %d tensors, or of different kinds, cannot be added",
                           a.tensors.size(), b.tensors.size());
  }
  const NestingLevel level;
  RETURN_IF_ERROR(level.Check());
  const std::shared_ptr<Variant> sum = a.Clone();
  if (auto* list = dynamic_cast<TensorList*>(sum.get())) {
    const auto& other = static_cast<const TensorList&>(b);
    const std::optional<Shape> shape = Unify(list->element_shape, other.element_shape);
    if (!shape.has_value() || list->element_dtype != other.element_dtype) {
      return InvalidArgument("lists of %v%v and %v%v cannot be added", list->element_dtype,
                             list->element_shape, other.element_dtype, other.element_shape);
    }
    list->element_shape = *shape;
  }
  for (size_t i = 0; i < a.tensors.size(); ++i) {
    ASSIGN_OR_RETURN(sum->tensors[i], AddTensors(a.tensors[i], b.tensors[i], workers));
  }
  return sum;
}

absl::Status AddNKernel(KernelContext& c) {
  c.output(0) = c.input(0);
  for (int i = 1; i < c.num_inputs(); ++i) {
    ASSIGN_OR_RETURN(c.output(0), AddTensors(c.output(0), c.input(i), c.workers()));
  }
  return absl::OkStatus();
}

absl::Status ZerosLikeKernel(KernelContext& c) {
  ASSIGN_OR_RETURN(c.output(0), ZerosLike(c.input(0)));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Tensor> AddTensors(const Tensor& a, const Tensor& b, Workers& workers) {
  if (!a.has_value() || !b.has_value()) return a.has_value() ? a : b;
  if (a.dtype() != b.dtype() || a.shape() != b.shape())
    return InvalidArgument("%s and %s cannot be added", a.Describe(), b.Describe());
  ASSIGN_OR_RETURN(Tensor sum, Tensor::Allocate(a.dtype(), a.shape()));
  if (a.dtype() != DataType::kVariant) {
    const BinaryLoop add = FindUpdateLoop("AddV2", a.dtype());
    if (add.run == nullptr) return Unimplemented("Runnel cannot add elements of %v", a.dtype());
    RETURN_IF_ERROR(RunBinary(add, a, b, sum, workers));
    return sum;
  }
  for (int64_t i = 0; i < a.size(); ++i) {
    ASSIGN_OR_RETURN(const Variant* x, AsVariant(a.data<ObjectRef>()[i]));
    ASSIGN_OR_RETURN(const Variant* y, AsVariant(b.data<ObjectRef>()[i]));
    ASSIGN_OR_RETURN(sum.data<ObjectRef>()[i], AddVariants(*x, *y, workers));
  }
  return sum;
}

void RegisterVariantMathKernels(KernelRegistry& kernels) {
  kernels.Add("AddN", AddNKernel, Outputs::kSetByKernel, {DataType::kVariant});
  kernels.Add("ZerosLike", ZerosLikeKernel, Outputs::kSetByKernel, {DataType::kVariant});
}

}  // namespace runnel
