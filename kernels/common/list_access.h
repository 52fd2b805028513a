#ifndef RUNNEL_KERNELS_COMMON_LIST_ACCESS_H_
#define RUNNEL_KERNELS_COMMON_LIST_ACCESS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/variant.h"

namespace runnel {

// How list kernels get at their lists.

absl::StatusOr<const TensorList*> AsList(const ObjectRef& element);

// The list in a scalar input. Unless `dtype` is kInvalid, its elements must have that dtype.
absl::StatusOr<const TensorList*> InputList(const KernelContext& c, int index,
                                            DataType dtype = DataType::kInvalid);

// Makes `element` a list that nothing else shares, copying it if need be.
absl::StatusOr<TensorList*> MakeExclusive(ObjectRef& element, DataType dtype);

// Makes output 0 the list of input 0, for the kernel to change. If this is the list's last use,
// that costs nothing, which is what keeps a loop over n elements O(n).
absl::StatusOr<TensorList*> UpdateList(KernelContext& c, DataType dtype = DataType::kInvalid);

// Makes output 0 a new, empty list.
absl::StatusOr<TensorList*> OutputList(KernelContext& c, DataType dtype, Shape element_shape);

// The partial shape that an input spells: a vector in which -1 is unknown, or the scalar -1.
absl::StatusOr<Shape> ElementShapeInput(const KernelContext& c, int index);

// What a list and an input say together about the shape of its elements.
absl::StatusOr<Shape> CombinedElementShape(const KernelContext& c, int index,
                                           const TensorList& list);

// The zeros that an element reads as before it is set.
absl::StatusOr<Tensor> UnsetElement(const TensorList& list, const Shape& shape, KernelContext& c);

absl::Status CheckElementType(const TensorList& list, DataType dtype);
absl::Status CheckElementShape(const Shape& allowed, const Shape& shape);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_LIST_ACCESS_H_
