#include "kernels/cpu/strings/row_splits.h"

#include <algorithm>

#include "framework/errors.h"

namespace runnel {

absl::StatusOr<Ints> ReadRowSplits(const Tensor& splits, int64_t values) {
  Ints bounds = splits.ToInts();
  if (bounds.empty() ||
      (bounds.front() == 0 && bounds.back() == values && std::ranges::is_sorted(bounds)))
    return bounds;
  return InvalidArgument("the splits must rise steadily from 0 to %d, and run from %d to %d",
                         values, bounds.front(), bounds.back());
}

absl::Status SetIndexOutput(KernelContext& c, int output, std::span<const int64_t> numbers) {
  RETURN_IF_ERROR(c.AllocateOutput(output, {std::ssize(numbers)}));
  VisitType<int32_t, int64_t>(c.output_dtype(output), [&]<typename T>() {
    std::ranges::copy(numbers, c.output(output).data<T>());
  });
  return absl::OkStatus();
}

}  // namespace runnel
