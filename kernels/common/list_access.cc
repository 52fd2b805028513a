#include "kernels/common/list_access.h"

#include <typeinfo>
#include <utility>

#include "framework/base/errors.h"
#include "kernels/common/elements.h"

namespace runnel {
namespace {

absl::Status CheckScalar(const Tensor& handle) {
  return handle.rank() == 0
             ? absl::OkStatus()
             : InvalidArgument("a list must be a scalar, but has shape %v", handle.shape());
}

}  // namespace

absl::StatusOr<const TensorList*> AsList(const ObjectRef& element) {
  const auto* list = dynamic_cast<const TensorList*>(element.get());
  if (list == nullptr) return InvalidArgument("the variant does not hold a TensorList");
  return list;
}

absl::Status CheckElementType(const TensorList& list, DataType dtype) {
  if (dtype == DataType::kInvalid || dtype == list.element_dtype) return absl::OkStatus();
  return InvalidArgument("the list holds %v, not %v", list.element_dtype, dtype);
}

absl::Status CheckElementShape(const Shape& allowed, const Shape& shape) {
  if (Compatible(allowed, shape)) return absl::OkStatus();
  return InvalidArgument("an element of shape %v does not fit the element shape %v", shape,
                         allowed);
}

absl::StatusOr<const TensorList*> InputList(const KernelContext& c, int index, DataType dtype) {
  RETURN_IF_ERROR(CheckScalar(c.input(index)));
  ASSIGN_OR_RETURN(const TensorList* list, AsList(c.input(index).scalar<ObjectRef>()));
  RETURN_IF_ERROR(CheckElementType(*list, dtype));
  return list;
}

absl::StatusOr<TensorList*> MakeExclusive(ObjectRef& element, DataType dtype) {
  ASSIGN_OR_RETURN(const TensorList* list, AsList(element));
  RETURN_IF_ERROR(CheckElementType(*list, dtype));
  if (element.use_count() > 1) element = list->Clone();
  return static_cast<TensorList*>(element.get());
}

absl::StatusOr<TensorList*> UpdateList(KernelContext& c, DataType dtype) {
  RETURN_IF_ERROR(CheckScalar(c.input(0)));
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(0));
  return MakeExclusive(*c.output(0).data<ObjectRef>(), dtype);
}

absl::StatusOr<TensorList*> OutputList(KernelContext& c, DataType dtype, Shape element_shape) {
  auto list = std::make_shared<TensorList>();
  list->element_dtype = dtype;
  list->element_shape = std::move(element_shape);
  c.output(0) = Tensor::OfObject(DataType::kVariant, list);
  return list.get();
}

absl::StatusOr<Shape> ElementShapeInput(const KernelContext& c, int index) {
  const Tensor& input = c.input(index);
  if (input.rank() == 0 && input.IntAt(0) == -1) return Shape::UnknownRank();
  bool valid = input.rank() == 1 && input.size() <= kMaxRank;
  for (int64_t i = 0; valid && i < input.size(); ++i) valid = input.IntAt(i) >= kUnknownDim;
  if (!valid)
    return InvalidArgument("element_shape must be -1 or a vector of sizes, but is %s of shape %v",
                           FormatInts(input.View({std::min<int64_t>(input.size(), 8)}).ToInts()),
                           input.shape());
  return Shape(input.ToInts());
}

absl::StatusOr<Shape> CombinedElementShape(const KernelContext& c, int index,
                                           const TensorList& list) {
  ASSIGN_OR_RETURN(const Shape given, ElementShapeInput(c, index));
  const std::optional<Shape> shape = Unify(given, list.element_shape);
  if (!shape.has_value()) return CheckElementShape(list.element_shape, given);
  return *shape;
}

absl::StatusOr<Tensor> UnsetElement(const TensorList& list, const Shape& shape, KernelContext& c) {
  if (!shape.IsFullyKnown())
    return InvalidArgument("the element is not set, and its shape %v is not fully known", shape);
  return Zeros(list.element_dtype, shape, c);
}

}  // namespace runnel
