#include "kernels/common/tensor_array_kernels.h"

#include <memory>
#include <mutex>
#include <numeric>
#include <vector>

#include "framework/errors.h"
#include "framework/stream.h"
#include "framework/variant.h"
#include "kernels/common/elements.h"

namespace runnel {
namespace {

struct TensorArray final : Object {
  enum class State : uint8_t { kUnwritten, kReadAsZeros, kWritten, kCleared };

  int64_t size() const { return std::ssize(elements); }

  absl::Status Resize(int64_t size) {
    RETURN_IF_ERROR(ResizeElements(elements, size));
    states.resize(size);
    return absl::OkStatus();
  }

  absl::Status CheckType(DataType wanted) const {
    return wanted == dtype ? absl::OkStatus()
                           : InvalidArgument("the TensorArray holds %v, not %v", dtype, wanted);
  }

  absl::Status Narrow(const Shape& shape) {
    const std::optional<Shape> unified = Unify(element_shape, shape);
    if (!unified.has_value())
      return InvalidArgument("shape %v does not fit the element shape %v", shape, element_shape);
    element_shape = *unified;
    return absl::OkStatus();
  }

  absl::Status Write(int64_t index, const Tensor& value) {
    RETURN_IF_ERROR(CheckType(value.dtype()));
    if (index < 0 || (index >= size() && !grows))
      return InvalidArgument("cannot write element %d of a TensorArray of %d", index, size());
    if (index >= size()) RETURN_IF_ERROR(Resize(index + 1));
    if (identical_shapes || !Compatible(element_shape, value.shape()))
      RETURN_IF_ERROR(Narrow(value.shape()));
    if (states[index] != State::kUnwritten)
      return InvalidArgument("element %d has already been written or read", index);
    elements[index] = value;
    states[index] = State::kWritten;
    return absl::OkStatus();
  }

  absl::StatusOr<Tensor> Read(int64_t index, KernelContext& c) {
    if (index < 0 || index >= size())
      return InvalidArgument("cannot read element %d of a TensorArray of %d", index, size());
    if (states[index] == State::kCleared)
      return InvalidArgument("element %d has been read before, and clear_after_read is set", index);
    if (states[index] == State::kUnwritten) {
      if (!element_shape.IsFullyKnown())
        return InvalidArgument(
            "element %d is unwritten, and the element shape %v is not fully known", index,
            element_shape);
      ASSIGN_OR_RETURN(elements[index], Zeros(dtype, element_shape, c));
      states[index] = State::kReadAsZeros;
    }
    if (!clears_after_read) return elements[index];
    states[index] = State::kCleared;
    return std::move(elements[index]);
  }

  std::mutex mutex;                // Loops that run side by side may share an array.
  std::shared_ptr<Stream> stream;  // Whose memory the elements are in, if any.
  DataType dtype = DataType::kInvalid;
  Shape element_shape;
  bool grows = false, clears_after_read = false, identical_shapes = false, closed = false;
  std::vector<Tensor> elements;
  std::vector<State> states;
};

absl::Status Create(KernelContext& c) {
  auto array = std::make_shared<TensorArray>();
  if (c.run().stream != nullptr) array->stream = c.run().stream->shared_from_this();
  array->dtype = c.attr("dtype").type();
  array->element_shape = c.attr("element_shape").shape();
  array->grows = c.attr("dynamic_size").boolean();
  array->clears_after_read = c.attr("clear_after_read").boolean();
  array->identical_shapes = c.attr("identical_element_shapes").boolean();
  ASSIGN_OR_RETURN(const int32_t size, ScalarInput(c, 0, "the size"));
  RETURN_IF_ERROR(array->Resize(size));
  c.output(0) = Tensor::OfObject(DataType::kResource, array);
  c.output(1) = Tensor::Scalar(0.0F);
  return absl::OkStatus();
}

template <absl::Status (*kOperation)(KernelContext&, TensorArray&)>
absl::Status OnArray(KernelContext& c) {
  auto* array = c.input(0).size() == 0
                    ? nullptr
                    : dynamic_cast<TensorArray*>(c.input(0).scalar<ObjectRef>().get());
  if (array == nullptr)
    return InvalidArgument("the resource handle does not refer to a TensorArray");
  const std::lock_guard lock(array->mutex);
  if (array->stream.get() != c.run().stream)
    return Unimplemented("a TensorArray cannot pass between runs on a GPU; set RUNNEL_DEVICE=cpu");
  if (array->closed) return InvalidArgument("the TensorArray is closed");
  return kOperation(c, *array);
}

absl::Status PassFlow(KernelContext& c) {
  c.output(0) = c.TakeInput(c.num_inputs() - 1);
  return absl::OkStatus();
}

absl::Status Write(KernelContext& c, TensorArray& array) {
  ASSIGN_OR_RETURN(const int32_t index, ScalarInput(c, 1, "the index"));
  RETURN_IF_ERROR(array.Write(index, c.input(2)));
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
    RETURN_IF_ERROR(array.Write(indices[row], value.Row(row)));
  return PassFlow(c);
}

absl::Status Split(KernelContext& c, TensorArray& array) {
  RETURN_IF_ERROR(array.CheckType(c.input(1).dtype()));
  ASSIGN_OR_RETURN(const std::vector<Tensor> pieces, SplitRows(c.input(1), c.input(2), c));
  if (array.grows ? array.size() > std::ssize(pieces) : array.size() != std::ssize(pieces)) {
    return InvalidArgument("there are %d lengths for a TensorArray of %d", pieces.size(),
                           array.size());
  }
  for (int64_t i = 0; i < std::ssize(pieces); ++i) RETURN_IF_ERROR(array.Write(i, pieces[i]));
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
                   JoinElements(pointers, {}, array.dtype, row.WithInsertedDim(0, rows), c));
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

absl::Status Close(KernelContext& /*c*/, TensorArray& array) {
  array.closed = true;
  return array.Resize(0);
}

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
