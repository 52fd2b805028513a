#ifndef RUNNEL_KERNELS_COMMON_ELEMENTS_H_
#define RUNNEL_KERNELS_COMMON_ELEMENTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// What TensorLists and TensorArrays both do with their elements.

// The most elements that a list or array may have.
inline constexpr int64_t kMaxElements = int64_t{1} << 26;

// Sets the length of `elements`; new ones hold no value.
absl::Status ResizeElements(std::vector<Tensor>& elements, int64_t size);

absl::StatusOr<int32_t> ScalarInput(const KernelContext& c, int index, std::string_view role);
absl::StatusOr<std::span<const int32_t>> VectorInput(const KernelContext& c, int index,
                                                     std::string_view role);

// With an accelerator, plain elements are in its memory, and so are the tensors made of them here.

absl::StatusOr<Tensor> Zeros(DataType dtype, const Shape& shape, KernelContext& c);

// Joins elements end to end into a tensor of `shape`. One that holds no value stands for
// `unset_sizes[i]` zeros, or for `unset_sizes[0]` if that has only one entry.
absl::StatusOr<Tensor> JoinElements(std::span<const Tensor* const> elements,
                                    std::span<const int64_t> unset_sizes, DataType dtype,
                                    const Shape& shape, KernelContext& c);

// Cuts `tensor` along its first axis into pieces of `lengths` rows. Each piece starts on a multiple
// of kBufferAlignment: it shares the tensor's memory where that does, and is a copy elsewhere.
absl::StatusOr<std::vector<Tensor>> SplitRows(const Tensor& tensor, const Tensor& lengths,
                                              KernelContext& c);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_ELEMENTS_H_
