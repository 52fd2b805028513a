#include "api/serving/core/join_calls.h"

#include <algorithm>

#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

// Copies the block of `from` that starts at `source` and spans the axes from `axis` on.
void CopyBlock(const Tensor& from, int64_t source, int axis, Tensor& to, int64_t target) {
  if (axis + 1 == from.rank()) return CopyElements(from, source, to, target, from.dim(axis));
  const int64_t from_stride = from.shape().ElementsFrom(axis + 1);
  const int64_t to_stride = to.shape().ElementsFrom(axis + 1);
  for (int64_t i = 0; i < from.dim(axis); ++i)
    CopyBlock(from, source + i * from_stride, axis + 1, to, target + i * to_stride);
}

// What an element of `tensor` takes at most, since padding copies strings.
int64_t LargestElement(const Tensor& tensor) {
  size_t longest = 0;
  if (tensor.dtype() == DataType::kString) {
    for (const std::string& text : tensor.flat<std::string>())
      longest = std::max(longest, text.size());
  }
  return static_cast<int64_t>(ElementSize(tensor.dtype()) + longest);
}

}  // namespace

absl::StatusOr<int64_t> RowsOf(const Call& call) {
  if (call.inputs.empty())
    return InvalidArgument("Batching Run() must have at least one input tensor");
  for (const Tensor& input : call.inputs) {
    if (input.rank() == 0)
      return InvalidArgument("Batching Run() input tensors must have at least one dimension");
    if (input.dim(0) != call.inputs[0].dim(0))
      return InvalidArgument("Batching Run() input tensors must have equal 0th-dimension size");
  }
  return call.inputs[0].dim(0);
}

bool CanJoin(const Call& a, const Call& b, bool may_pad) {
  return a.signature == b.signature && a.outputs == b.outputs &&
         std::ranges::equal(a.inputs, b.inputs, [&](const Tensor& x, const Tensor& y) {
           // A tensor with no elements has nothing to be padded with.
           return x.dtype() == y.dtype() && x.rank() == y.rank() &&
                  ((may_pad && x.size() > 0 && y.size() > 0) ||
                   x.shape().From(1) == y.shape().From(1));
         });
}

absl::StatusOr<Tensor> JoinRows(std::span<const Tensor> parts, int64_t rows,
                                size_t max_padding_bytes) {
  if (parts.size() == 1 && parts[0].dim(0) == rows) return parts[0];
  Shape shape = parts[0].shape().WithDim(0, rows);
  int64_t given = 0, element_bytes = 0;
  for (const Tensor& part : parts) {
    for (int axis = 1; axis < shape.rank(); ++axis)
      shape.set_dim(axis, std::max(shape.dim(axis), part.dim(axis)));
    given += part.size();
    element_bytes = std::max(element_bytes, LargestElement(part));
  }
  if (static_cast<size_t>(MultiplyDims(shape.num_elements() - given, element_bytes)) >
      max_padding_bytes)
    return ResourceExhausted("padding a batch to %v would take too much memory", shape);
  ASSIGN_OR_RETURN(Tensor joined, Tensor::Allocate(parts[0].dtype(), shape));
  if (joined.size() == 0) return joined;
  const int64_t row_size = shape.ElementsFrom(1);
  int64_t offset = 0;
  for (const Tensor& part : parts) {
    const int64_t room = part.dim(0) * row_size;
    if (part.size() == room) {
      CopyElements(part, 0, joined, offset, room);
    } else {
      FillElements(part, joined, offset, room);
      CopyBlock(part, 0, 0, joined, offset);
    }
    offset += room;
  }
  for (; offset < joined.size(); offset += row_size)
    CopyElements(joined, 0, joined, offset, row_size);
  return joined;
}

Tensor SliceRows(const Tensor& tensor, int64_t first, int64_t count) {
  return tensor.View(tensor.shape().WithDim(0, count), first * tensor.shape().ElementsFrom(1));
}

}  // namespace runnel::serving
