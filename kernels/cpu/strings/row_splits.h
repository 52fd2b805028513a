#ifndef RUNNEL_KERNELS_CPU_STRINGS_ROW_SPLITS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_ROW_SPLITS_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "framework/kernel.h"

namespace runnel {

// The elements of `splits`, which must rise from 0 to `values`.
absl::StatusOr<Ints> ReadRowSplits(const Tensor& splits, int64_t values);

// Makes an output, of either index type, the vector `numbers`.
absl::Status SetIndexOutput(KernelContext& c, int output, std::span<const int64_t> numbers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_ROW_SPLITS_H_
