#include "kernels/cpu/grouping/rows.h"

#include <algorithm>
#include <numeric>

#include "framework/base/errors.h"

namespace runnel {

absl::Status CheckRange(IntSpan values, int64_t limit, std::string_view role) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 0 || values[i] >= limit)
      return InvalidArgument("%s[%d] = %d is not in [0, %d)", role, i, values[i], limit);
  }
  return absl::OkStatus();
}

Ints Iota(int64_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

int64_t LongestRun(IntSpan ids) {
  int64_t longest = 0;
  ForEachRun(ids, [&](int64_t begin, int64_t end) { longest = std::max(longest, end - begin); });
  return longest;
}

void CopyRows(const Tensor& from, const Routes& routes, Tensor to) {
  const int64_t width = to.shape().ElementsFrom(1);
  VisitStorageType(to.dtype(), [&]<typename T>() {
    for (int64_t i = 0; i < std::ssize(routes.targets); ++i) {
      if (routes.targets[i] < 0) continue;
      const T* source = from.data<T>() + (routes.sources.empty() ? i : routes.sources[i]) * width;
      T* target = to.data<T>() + routes.targets[i] * width;
      if (width == 1) {
        *target = *source;
      } else {
        std::copy_n(source, width, target);
      }
    }
  });
}

absl::StatusOr<Tensor> JoinFlat(DataType dtype, std::span<const Tensor> parts) {
  int64_t size = 0;
  for (const Tensor& part : parts) size = AddDims(size, part.size());
  ASSIGN_OR_RETURN(Tensor joined, Tensor::Allocate(dtype, {size}));
  int64_t offset = 0;
  for (const Tensor& part : parts) {
    CopyElements(part, 0, joined, offset, part.size());
    offset += part.size();
  }
  return joined;
}

absl::Status OutputZeros(KernelContext& c, int index, const Shape& shape) {
  RETURN_IF_ERROR(c.AllocateOutput(index, shape));
  Clear(c.output(index));
  return absl::OkStatus();
}

absl::Status OutputRows(KernelContext& c, int index, const Tensor& from, IntSpan rows) {
  RETURN_IF_ERROR(c.AllocateOutput(index, from.shape().WithDim(0, std::ssize(rows))));
  CopyRows(from, {.targets = Iota(std::ssize(rows)), .sources = rows}, c.output(index));
  return absl::OkStatus();
}

absl::Status OutputInts(KernelContext& c, int index, IntSpan values, const Shape& shape) {
  RETURN_IF_ERROR(c.AllocateOutput(index, shape));
  bool fits = true;
  VisitIntegerType(c.output_dtype(index), [&]<typename T>() {
    T* out = c.output(index).data<T>();
    for (const int64_t value : values) {
      fits &= static_cast<int64_t>(static_cast<T>(value)) == value;
      *out++ = static_cast<T>(value);
    }
  });
  return fits ? absl::OkStatus()
              : InvalidArgument("output %d overflows %v", index, c.output_dtype(index));
}

absl::Status OutputInts(KernelContext& c, int index, IntSpan values) {
  return OutputInts(c, index, values, {std::ssize(values)});
}

}  // namespace runnel
