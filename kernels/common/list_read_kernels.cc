#include <algorithm>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/common/common_kernels.h"
#include "kernels/common/elements.h"
#include "kernels/common/list_access.h"

namespace runnel {
namespace {

absl::Status Length(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0));
  *c.output(0).data<int32_t>() = static_cast<int32_t>(list->size());
  return absl::OkStatus();
}

absl::Status ElementShape(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0));
  const Shape& shape = list->element_shape;
  RETURN_IF_ERROR(c.AllocateOutput(0, shape.has_rank() ? Shape{shape.rank()} : Shape()));
  VisitType<int32_t, int64_t>(c.output_dtype(0), [&]<typename T>() {
    std::ranges::fill(c.output(0).flat<T>(), -1);
    std::ranges::copy(shape.dims(), c.output(0).data<T>());
  });
  return absl::OkStatus();
}

// Narrows `shape` by an element, if that has been set.
absl::Status Refine(Shape& shape, const Tensor& element) {
  if (!element.has_value()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckElementShape(shape, element.shape()));
  if (shape != element.shape()) shape = element.shape();
  return absl::OkStatus();
}

absl::Status CheckIndex(const TensorList& list, int64_t index) {
  if (index >= 0 && index < list.size()) return absl::OkStatus();
  return InvalidArgument("cannot read element %d of a list of %d", index, list.size());
}

absl::Status GetItem(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0, c.output_dtype(0)));
  ASSIGN_OR_RETURN(const int32_t index, ScalarInput(c, 1, "the index"));
  RETURN_IF_ERROR(CheckIndex(*list, index));
  c.output(0) = list->tensors[index];
  if (c.output(0).has_value()) return absl::OkStatus();
  ASSIGN_OR_RETURN(Shape shape, CombinedElementShape(c, 2, *list));
  if (!shape.IsFullyKnown()) {
    for (const Tensor& element : list->tensors) RETURN_IF_ERROR(Refine(shape, element));
  }
  ASSIGN_OR_RETURN(c.output(0), UnsetElement(*list, shape, c));
  return absl::OkStatus();
}

absl::Status StackElements(KernelContext& c, const TensorList& list,
                           const std::vector<const Tensor*>& elements, int shape_input) {
  ASSIGN_OR_RETURN(Shape shape, CombinedElementShape(c, shape_input, list));
  for (const Tensor* element : elements) RETURN_IF_ERROR(Refine(shape, *element));
  if (!shape.IsFullyKnown())
    return InvalidArgument("no element is set, and the element shape %v is not fully known", shape);
  ASSIGN_OR_RETURN(c.output(0),
                   JoinElements(elements, Ints{shape.num_elements()}, list.element_dtype,
                                shape.WithInsertedDim(0, std::ssize(elements)), c));
  return absl::OkStatus();
}

std::vector<const Tensor*> AllElements(const TensorList& list) {
  std::vector<const Tensor*> elements;
  for (const Tensor& element : list.tensors) elements.push_back(&element);
  return elements;
}

absl::Status Stack(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0, c.output_dtype(0)));
  const int64_t expected = c.attr("num_elements").integer();
  if (expected != -1 && expected != list->size())
    return InvalidArgument("the list has %d elements, but num_elements is %d", list->size(),
                           expected);
  return StackElements(c, *list, AllElements(*list), 1);
}

absl::Status Gather(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0, c.output_dtype(0)));
  // TensorFlow reads no element, and so checks no index, when all are known to be empty.
  if (list->element_shape.IsFullyKnown() && list->element_shape.num_elements() == 0) {
    ASSIGN_OR_RETURN(const Shape shape, CombinedElementShape(c, 2, *list));
    ASSIGN_OR_RETURN(c.output(0),
                     Zeros(list->element_dtype, shape.WithInsertedDim(0, c.input(1).size()), c));
    return absl::OkStatus();
  }
  std::vector<const Tensor*> elements;
  for (const int32_t index : c.input(1).flat<int32_t>()) {
    RETURN_IF_ERROR(CheckIndex(*list, index));
    elements.push_back(&list->tensors[index]);
  }
  return StackElements(c, *list, elements, 2);
}

// The shape of the elements that Concat joins, whose first dimension may stay unknown. The older op
// takes it from its attribute alone, and either looks at the elements only if the list's own
// element shape is partial.
absl::StatusOr<Shape> ConcatElementShape(const KernelContext& c, const TensorList& list) {
  const bool is_v2 = c.num_inputs() > 1;
  ASSIGN_OR_RETURN(Shape shape,
                   is_v2 ? CombinedElementShape(c, 1, list) : c.attr("element_shape").shape());
  if (shape.is_scalar()) return InvalidArgument("scalar elements cannot be concatenated");
  if (!is_v2 && shape.has_rank()) shape.set_dim(0, kUnknownDim);
  const int64_t declared_first = shape.has_rank() ? shape.dim(0) : kUnknownDim;
  std::optional<Shape> common;
  for (const Tensor& element : list.tensors) {
    if (!element.has_value()) continue;
    if (element.rank() == 0) return InvalidArgument("scalar elements cannot be concatenated");
    if (list.element_shape.IsFullyKnown()) break;
    RETURN_IF_ERROR(CheckElementShape(shape, element.shape()));
    shape = element.shape().WithDim(0, declared_first);
    common = CommonShape(common.value_or(element.shape()), element.shape());
  }
  if (shape.has_rank() && shape.From(1).IsFullyKnown()) return common.value_or(shape);
  return InvalidArgument("the element shape %v is not known past its first axis", shape);
}

absl::Status Concat(KernelContext& c) {
  ASSIGN_OR_RETURN(const TensorList* list, InputList(c, 0, c.output_dtype(0)));
  ASSIGN_OR_RETURN(const Shape shape, ConcatElementShape(c, *list));
  const std::span<const int64_t> leading_dims =
      c.num_inputs() > 2 ? c.input(2).flat<int64_t>() : std::span<const int64_t>();
  RETURN_IF_ERROR(c.AllocateOutput(1, {list->size()}));
  std::vector<int64_t> sizes;
  int64_t total = 0;
  for (int64_t i = 0; i < list->size(); ++i) {
    const int64_t fallback = i < std::ssize(leading_dims) ? leading_dims[i] : shape.dim(0);
    const int64_t length = list->tensors[i].has_value() ? list->tensors[i].dim(0) : fallback;
    if (length < 0)
      return InvalidArgument("element %d is not set, and nothing gives its length", i);
    c.output(1).data<int64_t>()[i] = length;
    sizes.push_back(MultiplyDims(length, shape.ElementsFrom(1)));
    if (list->tensors[i].has_value() && list->tensors[i].size() != sizes.back())
      return CheckElementShape(shape.WithDim(0, length), list->tensors[i].shape());
    total = AddDims(total, length);
  }
  ASSIGN_OR_RETURN(c.output(0), JoinElements(AllElements(*list), sizes, list->element_dtype,
                                             shape.WithDim(0, total), c));
  return absl::OkStatus();
}

}  // namespace

void RegisterListReadKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  kernels.Add("TensorListLength", Length);
  add("TensorListElementShape", ElementShape);
  add("TensorListGetItem", GetItem);
  add("TensorListStack", Stack);
  add("TensorListGather", Gather);
  add("TensorListConcat", Concat);
  add("TensorListConcatV2", Concat);
}

}  // namespace runnel
