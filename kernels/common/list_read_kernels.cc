#include "kernels/common/list_read_kernels.h"

#include <algorithm>
#include <vector>

#include "framework/errors.h"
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
  ASSIGN_OR_RETURN(c.output(0), UnsetElement(*list, shape, c.buffers()));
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
                                shape.WithInsertedDim(0, std::ssize(elements)), c.buffers()));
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
  std::vector<const Tensor*> elements;
  for (const int32_t index : c.input(1).flat<int32_t>()) {
    RETURN_IF_ERROR(CheckIndex(*list, index));
    elements.push_back(&list->tensors[index]);
  }
  return StackElements(c, *list, elements, 2);
}

// The shape of the elements that Concat joins. Its first dimension is known only if it is declared,
// or if the other dimensions had to be taken from the elements and those all agree on it.
absl::StatusOr<Shape> ConcatElementShape(const KernelContext& c, const TensorList& list) {
  ASSIGN_OR_RETURN(Shape given,
                   c.num_inputs() > 1 ? ElementShapeInput(c, 1) : c.attr("element_shape").shape());
  if (given.is_scalar() || list.element_shape.is_scalar())
    return InvalidArgument("scalar elements cannot be concatenated");
  std::optional<Shape> shape =
      Unify(given.has_rank() ? given.WithDim(0, kUnknownDim) : given, list.element_shape);
  if (!shape.has_value()) return CheckElementShape(list.element_shape, given);
  const bool infers_first = (!shape->has_rank() || !shape->From(1).IsFullyKnown()) &&
                            (!shape->has_rank() || shape->dim(0) == kUnknownDim);
  int64_t first = shape->has_rank() ? shape->dim(0) : kUnknownDim;
  bool seen = false;
  for (const Tensor& element : list.tensors) {
    if (!element.has_value()) continue;
    if (element.rank() == 0) return InvalidArgument("scalar elements cannot be concatenated");
    RETURN_IF_ERROR(CheckElementShape(shape->has_rank() ? shape->WithDim(0, kUnknownDim) : *shape,
                                      element.shape()));
    if (infers_first)
      first = !std::exchange(seen, true) || first == element.dim(0) ? element.dim(0) : kUnknownDim;
    shape = element.shape();
  }
  if (!shape->has_rank() || !shape->From(1).IsFullyKnown())
    return InvalidArgument(
        "no element is set, and the element shape %v is not known past its first axis", *shape);
  return shape->WithDim(0, first);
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
    const int64_t fallback = shape.dim(0) != kUnknownDim || i >= std::ssize(leading_dims)
                                 ? shape.dim(0)
                                 : leading_dims[i];
    const int64_t length = list->tensors[i].has_value() ? list->tensors[i].dim(0) : fallback;
    if (length < 0)
      return InvalidArgument("element %d is not set, and nothing gives its length", i);
    c.output(1).data<int64_t>()[i] = length;
    sizes.push_back(MultiplyDims(length, shape.ElementsFrom(1)));
    total = AddDims(total, length);
  }
  ASSIGN_OR_RETURN(c.output(0), JoinElements(AllElements(*list), sizes, list->element_dtype,
                                             shape.WithDim(0, total), c.buffers()));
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
