#include <memory>
#include <numeric>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/stream.h"
#include "framework/tensor/variant.h"
#include "kernels/common/common_kernels.h"
#include "kernels/common/elements.h"
#include "kernels/common/tensor_array.h"

namespace runnel {
namespace {

absl::Status Create(KernelContext& c) {
  Stream* const stream = c.run().stream;
  const auto array = std::make_shared<TensorArray>(
      TensorArray::Options{.dtype = c.attr("dtype").type(),
                           .element_shape = c.attr("element_shape").shape(),
                           .grows = c.attr("dynamic_size").boolean(),
                           .clears_after_read = c.attr("clear_after_read").boolean(),
                           .identical_shapes = c.attr("identical_element_shapes").boolean(),
                           .stream = stream == nullptr ? nullptr : stream->shared_from_this()});
  ASSIGN_OR_RETURN(const int32_t size, ScalarInput(c, 0, "the size"));
  RETURN_IF_ERROR(array->Resize(size));
  c.output(0) = Tensor::OfObject(DataType::kResource, array);
  c.output(1) = Tensor::Scalar(0.0F);
  return absl::OkStatus();
}

absl::Status PassFlow(KernelContext& c) {
  c.output(0) = c.TakeInput(c.num_inputs() - 1);
  return absl::OkStatus();
}

absl::Status Write(KernelContext& c, TensorArray& array) {
  ASSIGN_OR_RETURN(const int32_t index, ScalarInput(c, 1, "the index"));
  RETURN_IF_ERROR(array.Write(index, c.input(2), c));
  return PassFlow(c);
}

absl::Status Read(KernelContext& c, TensorArray& array) {
  ASSIGN_OR_RETURN(const int32_t index, ScalarInput(c, 1, "the index"));
  RETURN_IF_ERROR(array.CheckType(c.output_dtype(0)));
  ASSIGN_OR_RETURN(c.output(0), array.Read(index, c));
  return absl::OkStatus();
}

absl::Status Scatter(KernelContext& c, TensorArray& array) {
  const Tensor& value = c.input(2);
  ASSIGN_OR_RETURN(const std::span<const int32_t> indices, VectorInput(c, 1, "indices"));
  RETURN_IF_ERROR(array.CheckType(value.dtype()));
  if (value.rank() < 1 || value.dim(0) != std::ssize(indices))
    return InvalidArgument("there are %d indices for the rows of %v", indices.size(),
                           value.shape());
  for (int64_t row = 0; row < value.dim(0); ++row)
    RETURN_IF_ERROR(array.Write(indices[row], value.Row(row), c));
  return PassFlow(c);
}

absl::Status Split(KernelContext& c, TensorArray& array) {
  RETURN_IF_ERROR(array.CheckType(c.input(1).dtype()));
  ASSIGN_OR_RETURN(const std::vector<Tensor> pieces, SplitRows(c.input(1), c.input(2), c));
  if (array.grows() ? array.size() > std::ssize(pieces) : array.size() != std::ssize(pieces)) {
    return InvalidArgument("there are %d lengths for a TensorArray of %d", pieces.size(),
                           array.size());
  }
  for (int64_t i = 0; i < std::ssize(pieces); ++i) RETURN_IF_ERROR(array.Write(i, pieces[i], c));
  return PassFlow(c);
}

// Reads the elements at `indices` into output 0. Stacking gives each a row; otherwise they are
// joined along their first axis, and output 1 gets their lengths.
absl::Status ReadMany(KernelContext& c, TensorArray& array, std::span<const int32_t> indices,
                      Shape row, bool stacks) {
  RETURN_IF_ERROR(array.CheckType(c.output_dtype(0)));
  std::vector<Tensor> values(indices.size());
  std::vector<const Tensor*> pointers;
  if (!stacks) RETURN_IF_ERROR(c.AllocateOutput(1, {std::ssize(indices)}));
  int64_t rows = 0;
  for (size_t i = 0; i < indices.size(); ++i) {
    ASSIGN_OR_RETURN(values[i], array.Read(indices[i], c));
    const Shape& shape = values[i].shape();
    if (!stacks && shape.is_scalar())
      return InvalidArgument("scalar elements cannot be concatenated");
    const Shape own = stacks ? shape : shape.From(1);
    if (!Compatible(row, own))
      return InvalidArgument("element %d has shape %v, which does not fit rows of %v", indices[i],
                             shape, row);
    row = own;
    rows += stacks ? 1 : c.output(1).data<int64_t>()[i] = shape.dim(0);
    pointers.push_back(&values[i]);
  }
  if (!row.IsFullyKnown())
    return Unimplemented("there are no elements, and their shape %v is not fully known", row);
  ASSIGN_OR_RETURN(c.output(0),
                   JoinElements(pointers, {}, c.output_dtype(0), row.WithInsertedDim(0, rows), c));
  return absl::OkStatus();
}

absl::Status Gather(KernelContext& c, TensorArray& array) {
  ASSIGN_OR_RETURN(const std::span<const int32_t> indices, VectorInput(c, 1, "indices"));
  const Shape& declared = c.attr("element_shape").shape();
  RETURN_IF_ERROR(array.Narrow(declared));
  return ReadMany(c, array, indices, declared, true);
}

absl::Status Concat(KernelContext& c, TensorArray& array) {
  std::vector<int32_t> indices(array.size());
  std::iota(indices.begin(), indices.end(), 0);
  return ReadMany(c, array, indices, c.attr("element_shape_except0").shape(), false);
}

absl::Status Size(KernelContext& c, TensorArray& array) {
  c.output(0) = Tensor::Scalar(static_cast<int32_t>(array.size()));
  return absl::OkStatus();
}

absl::Status Close(KernelContext& /*c*/, TensorArray& array) { return array.Close(); }

}  // namespace

void RegisterTensorArrayKernels(KernelRegistry& kernels) {
  const auto add = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel);
  };
  add("TensorArrayV3", Create);
  add("TensorArrayWriteV3", OnArray<Write>);
  add("TensorArrayReadV3", OnArray<Read>);
  add("TensorArrayScatterV3", OnArray<Scatter>);
  add("TensorArrayGatherV3", OnArray<Gather>);
  add("TensorArraySplitV3", OnArray<Split>);
  add("TensorArrayConcatV3", OnArray<Concat>);
  add("TensorArraySizeV3", OnArray<Size>);
  add("TensorArrayCloseV3", OnArray<Close>);
}

}  // namespace runnel
