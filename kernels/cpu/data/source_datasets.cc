#include <algorithm>
#include <limits>
#include <memory>

#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"
#include "kernels/cpu/data/dataset_kernel.h"
#include "kernels/cpu/data/family.h"

namespace runnel {
namespace {

// The elements that `tensors` spell, each of `width` components.
absl::StatusOr<Sequence> Listed(std::span<const Tensor> tensors, size_t width) {
  if (width == 0 || tensors.size() % width != 0)
    return InvalidArgument("%d tensors are no elements of %d components", tensors.size(), width);
  const auto elements = std::make_shared<ElementBuffer>();
  for (auto first = tensors.begin(); first != tensors.end(); first += static_cast<int64_t>(width))
    RETURN_IF_ERROR(elements->PushBack({first, first + static_cast<int64_t>(width)}));
  return Sequence{elements->size(), [elements] { return IterateOver(elements); }};
}

absl::StatusOr<Sequence> OneElement(const DatasetInputs& in) {
  return Listed(in.list("components"), in.list("components").size());
}

absl::StatusOr<Sequence> List(const DatasetInputs& in) {
  return Listed(in.list("tensors"), in.attr("output_types").types().size());
}

absl::StatusOr<Sequence> Slices(const DatasetInputs& in) {
  const std::span<const Tensor> given = in.list("components");
  ASSIGN_OR_RETURN(const int64_t rows, CountRows(given));
  return Sequence{rows, [components = Element(given.begin(), given.end()), rows] {
                    return Iterator([components, rows, next = int64_t{0}](
                                        RunContext& /*run*/, Element& element) mutable {
                      if (next == rows) return false;
                      element = RowOf(components, next++);
                      return true;
                    });
                  }};
}

absl::StatusOr<Tensor> NumberOfType(int64_t number, DataType dtype, BufferPool& buffers) {
  ASSIGN_OR_RETURN(Tensor scalar, buffers.Allocate(dtype, {}));
  const auto store = [&]<typename T>() { *scalar.data<T>() = static_cast<T>(number); };
  if (VisitIntegerType(dtype, store) || VisitType<float, double>(dtype, store)) return scalar;
  if (!kFloatTypes.contains(dtype)) return InvalidArgument("a range cannot be of %v", dtype);
  const auto wide = static_cast<float>(number);
  NarrowFromFloat(dtype, &wide, scalar.data<uint16_t>(), 1);
  return scalar;
}

absl::StatusOr<Sequence> Range(const DatasetInputs& in) {
  const int64_t start = in.integer("start"), stop = in.integer("stop"), step = in.integer("step");
  if (step == 0) return InvalidArgument("step must not be zero");
  const std::span<const DataType> types = in.attr("output_types").types();
  if (types.size() != 1) return InvalidArgument("a range has one component, not %d", types.size());

  // Unsigned arithmetic spans any two bounds.
  const auto first = static_cast<uint64_t>(start), stride = static_cast<uint64_t>(step);
  const bool is_empty = step > 0 ? stop <= start : stop >= start;
  const uint64_t span = step > 0 ? stop - first : first - stop;
  const uint64_t count = is_empty ? 0 : (span - 1) / (step > 0 ? stride : -stride) + 1;
  // That is how `enumerate` and `counter` spell a range without end.
  constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
  const bool is_endless = stop == kLargest || count > kLargest;
  return Sequence{
      is_endless ? kInfinite : static_cast<int64_t>(count), [=, dtype = types[0]] {
        return Iterator(
            [=, index = uint64_t{0}](RunContext& run, Element& element) mutable -> Stepped {
              if (index == count) return false;
              const auto number = static_cast<int64_t>(first + stride * index++);
              ASSIGN_OR_RETURN(element.emplace_back(), NumberOfType(number, dtype, *run.buffers));
              return true;
            });
      }};
}

}  // namespace

void RegisterSourceDatasets(KernelRegistry& kernels) {
  AddDatasetKernel(kernels, {"TensorDataset"}, OneElement);
  AddDatasetKernel(kernels, {"ListDataset"}, List);
  AddDatasetKernel(kernels, {"TensorSliceDataset"}, Slices);
  AddDatasetKernel(kernels, {"RangeDataset"}, Range);
}

}  // namespace runnel
