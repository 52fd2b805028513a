#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/common/common_kernels.h"
#include "kernels/common/elements.h"
#include "kernels/common/list_access.h"

namespace runnel {
namespace {

absl::Status Empty(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape shape, ElementShapeInput(c, 0));
  ASSIGN_OR_RETURN(TensorList * list, OutputList(c, c.attr("element_dtype").type(), shape));
  ASSIGN_OR_RETURN(list->max_size, ScalarInput(c, 1, "max_num_elements"));
  return absl::OkStatus();
}

absl::Status Reserve(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape shape, ElementShapeInput(c, 0));
  ASSIGN_OR_RETURN(const int32_t size, ScalarInput(c, 1, "num_elements"));
  ASSIGN_OR_RETURN(TensorList * list, OutputList(c, c.attr("element_dtype").type(), shape));
  return ResizeElements(list->tensors, size);
}

absl::Status CheckHasRows(const Tensor& tensor) {
  return tensor.rank() > 0
             ? absl::OkStatus()
             : InvalidArgument("the tensor must have rank 1 or more, but is a scalar");
}

absl::Status FromTensor(KernelContext& c) {
  const Tensor& tensor = c.input(0);
  ASSIGN_OR_RETURN(const Shape shape, ElementShapeInput(c, 1));
  RETURN_IF_ERROR(CheckHasRows(tensor));
  RETURN_IF_ERROR(CheckElementShape(shape, tensor.shape().From(1)));
  ASSIGN_OR_RETURN(TensorList * list, OutputList(c, tensor.dtype(), shape));
  RETURN_IF_ERROR(ResizeElements(list->tensors, tensor.dim(0)));
  for (int64_t i = 0; i < list->size(); ++i) list->tensors[i] = tensor.Row(i);
  return absl::OkStatus();
}

absl::Status Split(KernelContext& c) {
  const Tensor& tensor = c.input(0);
  ASSIGN_OR_RETURN(const Shape shape, ElementShapeInput(c, 1));
  RETURN_IF_ERROR(CheckHasRows(tensor));
  RETURN_IF_ERROR(CheckElementShape(shape, tensor.shape().WithDim(0, kUnknownDim)));
  ASSIGN_OR_RETURN(TensorList * list, OutputList(c, tensor.dtype(), shape));
  ASSIGN_OR_RETURN(list->tensors, SplitRows(tensor, c.input(2), c));
  return absl::OkStatus();
}

// Puts the rows of input `first` at the indices in the input after it, growing the list to fit.
absl::Status ScatterRows(const KernelContext& c, int first, TensorList& list) {
  const Tensor& tensor = c.input(first);
  RETURN_IF_ERROR(CheckHasRows(tensor));
  const std::span<const int32_t> indices = c.input(first + 1).flat<int32_t>();
  if (std::ssize(indices) != tensor.dim(0))
    return InvalidArgument("there are %d indices for the rows of %v", indices.size(),
                           tensor.shape());
  for (int64_t row = 0; row < std::ssize(indices); ++row) {
    if (indices[row] < 0) return InvalidArgument("the index %d must not be negative", indices[row]);
    if (indices[row] >= list.size())
      RETURN_IF_ERROR(ResizeElements(list.tensors, int64_t{indices[row]} + 1));
    list.tensors[indices[row]] = tensor.Row(row);
  }
  return absl::OkStatus();
}

absl::Status Scatter(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape shape, ElementShapeInput(c, 2));
  ASSIGN_OR_RETURN(const int32_t size, c.num_inputs() > 3 ? ScalarInput(c, 3, "num_elements") : -1);
  ASSIGN_OR_RETURN(TensorList * list, OutputList(c, c.input(0).dtype(), shape));
  RETURN_IF_ERROR(ScatterRows(c, 0, *list));
  RETURN_IF_ERROR(CheckElementShape(shape, c.input(0).shape().From(1)));
  if (size == -1) return absl::OkStatus();
  if (size < list->size())
    return InvalidArgument("the indices need %d elements, but num_elements is %d", list->size(),
                           size);
  return ResizeElements(list->tensors, size);
}

absl::Status ScatterIntoExisting(KernelContext& c) {
  ASSIGN_OR_RETURN(TensorList * list, UpdateList(c, c.input(1).dtype()));
  RETURN_IF_ERROR(VectorInput(c, 2, "indices").status());
  return ScatterRows(c, 1, *list);
}

absl::Status Append(TensorList& list, Tensor element) {
  RETURN_IF_ERROR(CheckElementShape(list.element_shape, element.shape()));
  RETURN_IF_ERROR(ResizeElements(list.tensors, list.size() + 1));
  list.tensors.back() = std::move(element);
  return absl::OkStatus();
}

absl::Status PushBack(KernelContext& c) {
  ASSIGN_OR_RETURN(TensorList * list, UpdateList(c, c.input(1).dtype()));
  if (list->max_size != -1 && list->size() >= list->max_size)
    return InvalidArgument("the list is full, with %d elements", list->size());
  return Append(*list, c.TakeInput(1));
}

absl::Status PushBackBatch(KernelContext& c) {
  const Tensor& rows = c.input(1);
  if (rows.rank() < 1 || c.input(0).shape() != Shape{rows.dim(0)}) {
    return InvalidArgument("lists %v must be a vector with one for each row of %v",
                           c.input(0).shape(), rows.shape());
  }
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(0));
  for (int64_t i = 0; i < rows.dim(0); ++i) {
    ASSIGN_OR_RETURN(TensorList * list,
                     MakeExclusive(c.output(0).data<ObjectRef>()[i], rows.dtype()));
    RETURN_IF_ERROR(Append(*list, rows.Row(i)));
  }
  return absl::OkStatus();
}

absl::Status PopBack(KernelContext& c) {
  ASSIGN_OR_RETURN(TensorList * list, UpdateList(c, c.output_dtype(1)));
  if (list->tensors.empty()) return InvalidArgument("cannot pop from an empty list");
  c.output(1) = std::move(list->tensors.back());
  list->tensors.pop_back();
  if (c.output(1).has_value()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Shape shape, CombinedElementShape(c, 1, *list));
  ASSIGN_OR_RETURN(c.output(1), UnsetElement(*list, shape, c));
  return absl::OkStatus();
}

absl::Status SetItem(KernelContext& c) {
  ASSIGN_OR_RETURN(const int32_t index, ScalarInput(c, 1, "the index"));
  ASSIGN_OR_RETURN(TensorList * list, UpdateList(c, c.input(2).dtype()));
  RETURN_IF_ERROR(CheckElementShape(list->element_shape, c.input(2).shape()));
  if (index >= list->size() && c.attr("resize_if_index_out_of_bounds").boolean())
    RETURN_IF_ERROR(ResizeElements(list->tensors, int64_t{index} + 1));
  if (index < 0 || index >= list->size())
    return InvalidArgument("cannot set element %d of a list of %d", index, list->size());
  list->tensors[index] = c.TakeInput(2);
  return absl::OkStatus();
}

absl::Status Resize(KernelContext& c) {
  ASSIGN_OR_RETURN(const int32_t size, ScalarInput(c, 1, "the size"));
  ASSIGN_OR_RETURN(TensorList * list, UpdateList(c));
  return ResizeElements(list->tensors, size);
}

absl::Status ConcatLists(KernelContext& c) {
  const Tensor& tails = c.input(1);
  if (c.input(0).shape() != tails.shape())
    return InvalidArgument("the batches of lists differ in shape: %v and %v", c.input(0).shape(),
                           tails.shape());
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(0));
  for (int64_t i = 0; i < tails.size(); ++i) {
    ASSIGN_OR_RETURN(TensorList * list, MakeExclusive(c.output(0).data<ObjectRef>()[i],
                                                      c.attr("element_dtype").type()));
    ASSIGN_OR_RETURN(const TensorList* tail, AsList(tails.data<ObjectRef>()[i]));
    RETURN_IF_ERROR(CheckElementType(*tail, list->element_dtype));
    if (list->element_shape != tail->element_shape)
      return InvalidArgument("the lists differ in element shape: %v and %v", list->element_shape,
                             tail->element_shape);
    RETURN_IF_ERROR(ResizeElements(list->tensors, list->size() + tail->size()));
    std::ranges::copy(tail->tensors, list->tensors.end() - tail->size());
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterListWriteKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("EmptyTensorList", Empty);
  add("TensorListReserve", Reserve);
  add("TensorListFromTensor", FromTensor);
  add("TensorListSplit", Split);
  add("TensorListScatter", Scatter);
  add("TensorListScatterV2", Scatter);
  add("TensorListScatterIntoExistingList", ScatterIntoExisting);
  add("TensorListPushBack", PushBack);
  add("TensorListPushBackBatch", PushBackBatch);
  add("TensorListPopBack", PopBack);
  add("TensorListSetItem", SetItem);
  add("TensorListResize", Resize);
  add("TensorListConcatLists", ConcatLists);
}

}  // namespace runnel
