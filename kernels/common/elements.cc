#include "kernels/common/elements.h"

#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/stream.h"
#include "framework/memory/budget.h"

namespace runnel {

namespace {

// Null for elements that are on the host.
Stream* StreamFor(DataType dtype, KernelContext& c) {
  return kPlainTypes.contains(dtype) ? c.run().stream : nullptr;
}

}  // namespace

absl::Status ResizeElements(std::vector<Tensor>& elements, int64_t size) {
  if (size < 0) return InvalidArgument("the size %d must not be negative", size);
  if (size > kMaxElements)
    return ResourceExhausted("%d elements are over the limit of %d", size, kMaxElements);
  // The step that gives the elements out is charged for them, but by then they exist.
  if (std::cmp_greater(size, elements.capacity()) && !Charge().Set(size * sizeof(Tensor)))
    return NoMemory(absl::StrCat(size, " elements"));
  elements.resize(size);
  return absl::OkStatus();
}

absl::StatusOr<int32_t> ScalarInput(const KernelContext& c, int index, std::string_view role) {
  if (c.input(index).rank() != 0)
    return InvalidArgument("%s must be a scalar, but has shape %v", role, c.input(index).shape());
  return c.input(index).scalar<int32_t>();
}

absl::StatusOr<std::span<const int32_t>> VectorInput(const KernelContext& c, int index,
                                                     std::string_view role) {
  if (c.input(index).rank() != 1)
    return InvalidArgument("%s must be a vector, but has shape %v", role, c.input(index).shape());
  return c.input(index).flat<int32_t>();
}

absl::StatusOr<Tensor> Zeros(DataType dtype, const Shape& shape, KernelContext& c) {
  RETURN_IF_ERROR(shape.CheckConcrete());
  const Tensor unset;
  return JoinElements(std::array{&unset}, Ints{shape.num_elements()}, dtype, shape, c);
}

absl::StatusOr<Tensor> JoinElements(std::span<const Tensor* const> elements,
                                    std::span<const int64_t> unset_sizes, DataType dtype,
                                    const Shape& shape, KernelContext& c) {
  Stream* const stream = StreamFor(dtype, c);
  ASSIGN_OR_RETURN(Tensor joined, stream == nullptr
                                      ? c.buffers().Allocate(dtype, shape)
                                      : Tensor::Allocate(dtype, shape, stream->allocator()));
  std::vector<Stream::Piece> pieces;
  int64_t offset = 0;
  for (size_t i = 0; i < elements.size(); ++i) {
    const Tensor& element = *elements[i];
    const int64_t size =
        element.has_value() ? element.size() : unset_sizes[unset_sizes.size() == 1 ? 0 : i];
    if (stream != nullptr) {
      const size_t width = ElementSize(dtype);
      pieces.push_back({element.has_value() ? element.data() : nullptr,
                        joined.data<char>() + offset * width, size * width});
    } else if (element.has_value()) {
      CopyElements(element, 0, joined, offset, size);
    } else {
      Tensor gap = joined.View({size}, offset);
      Clear(gap);
    }
    offset += size;
  }
  if (stream != nullptr) stream->CopyOnDevice(pieces);
  return joined;
}

absl::StatusOr<std::vector<Tensor>> SplitRows(const Tensor& tensor, const Tensor& lengths,
                                              KernelContext& c) {
  if (tensor.rank() < 1) return InvalidArgument("a scalar cannot be split");
  if (lengths.rank() != 1)
    return InvalidArgument("lengths must be a vector, but has shape %v", lengths.shape());
  int64_t total = 0;
  for (const int64_t length : lengths.flat<int64_t>()) {
    if (length < 0) return InvalidArgument("the length %d must not be negative", length);
    total = AddDims(total, length);
  }
  if (total != tensor.dim(0))
    return InvalidArgument("the lengths add up to %d, but the tensor is %v", total, tensor.shape());
  std::vector<Tensor> pieces;
  RETURN_IF_ERROR(ResizeElements(pieces, lengths.size()));
  int64_t offset = 0;
  for (int64_t i = 0; i < lengths.size(); offset += pieces[i++].size()) {
    pieces[i] = tensor.View(tensor.shape().WithDim(0, lengths.data<int64_t>()[i]), offset);
    if (reinterpret_cast<uintptr_t>(pieces[i].data()) % kBufferAlignment == 0) continue;
    const Tensor view = std::move(pieces[i]);
    ASSIGN_OR_RETURN(pieces[i], JoinElements(std::array{&view}, {}, view.dtype(), view.shape(), c));
  }
  return pieces;
}

}  // namespace runnel
