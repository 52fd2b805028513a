#ifndef RUNNEL_KERNELS_CPU_GROUPING_ROWS_H_
#define RUNNEL_KERNELS_CPU_GROUPING_ROWS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Kernels on irregular data work out which row goes where as plain integers, and only then touch
// the elements. These helpers do the rest, so that those kernels need not know any dtype.

using IntSpan = std::span<const int64_t>;

// Which rows of one tensor go to which rows of another, in order.
struct Routes {
  IntSpan targets;       // A negative one drops its row.
  IntSpan sources = {};  // If empty, 0, 1, 2 and so on.
};

// Fails unless every value is in [0, limit). `role` names them.
absl::Status CheckRange(IntSpan values, int64_t limit, std::string_view role);

// 0, 1, ..., count - 1.
Ints Iota(int64_t count);

// Calls `visit(begin, end)` for each run of equal ids.
template <typename Visitor>
void ForEachRun(IntSpan ids, Visitor visit) {
  for (int64_t begin = 0, end = 0; begin < std::ssize(ids); begin = end) {
    while (end < std::ssize(ids) && ids[end] == ids[begin]) ++end;
    visit(begin, end);
  }
}

int64_t LongestRun(IntSpan ids);

// Writes through `to`, whose first axis gives the size of a row.
void CopyRows(const Tensor& from, const Routes& routes, Tensor to);

// The elements of all the parts, as one vector.
absl::StatusOr<Tensor> JoinFlat(DataType dtype, std::span<const Tensor> parts);

// Each of these allocates output `index`, and fills it.
absl::Status OutputZeros(KernelContext& c, int index, const Shape& shape);
absl::Status OutputRows(KernelContext& c, int index, const Tensor& from, IntSpan rows);
// The output has any integer dtype. It is an error if a value does not fit.
absl::Status OutputInts(KernelContext& c, int index, IntSpan values, const Shape& shape);
absl::Status OutputInts(KernelContext& c, int index, IntSpan values);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_GROUPING_ROWS_H_
