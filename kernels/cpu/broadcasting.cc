#include "kernels/cpu/broadcasting.h"

#include <atomic>

namespace runnel {

absl::Status RunBinary(const BinaryLoop& loop, const BroadcastPlan& plan, const Tensor& x,
                       const Tensor& y, Tensor& out, Workers& workers) {
  std::atomic<const char*> rejection = nullptr;
  ForEachBroadcastBlock<2>(
      plan, {&x, &y}, loop.nanoseconds, workers,
      [&](const auto& operands, int64_t first, int64_t rows, int64_t count) {
        char* to = out.data<char>() + (first == 0 ? 0 : first * ElementSize(out.dtype()));
        if (const char* reason = loop.run(operands[0], operands[1], to, rows, count))
          rejection = reason;
      });
  const char* reason = rejection.load(std::memory_order_relaxed);
  return reason == nullptr ? absl::OkStatus() : absl::InvalidArgumentError(reason);
}

absl::Status RunBinary(const BinaryLoop& loop, const Tensor& x, const Tensor& y, Tensor& out,
                       Workers& workers) {
  return RunBinary(loop, {.dims = {out.size()}, .strides = {{{1}, {1}}}, .size = out.size()}, x, y,
                   out, workers);
}

}  // namespace runnel
