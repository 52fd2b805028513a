#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/family.h"
#include "kernels/cpu/ragged/splits.h"

namespace runnel {

namespace {

// Only the values are among `tensors`, so AddN and ZerosLike leave the splits as they are.
class RaggedVariant final : public Variant {
 public:
  RaggedVariant(NestedSplits nested_splits, DataType dtype, Tensor values)
      : splits(std::move(nested_splits)), splits_dtype(dtype) {
    tensors.push_back(std::move(values));
  }
  std::shared_ptr<Variant> Clone() const override { return std::make_shared<RaggedVariant>(*this); }
  const Tensor& values() const { return tensors.front(); }

  NestedSplits splits;
  DataType splits_dtype;
};

// A row has one level of splits fewer than the whole.
absl::StatusOr<ObjectRef> EncodeRow(const NestedSplits& splits, DataType splits_dtype,
                                    const Tensor& values, int64_t row) {
  NestedSplits own;
  int64_t begin = row, end = row + 1;
  for (size_t level = 0; level < splits.size(); ++level) {
    if (level > 0) AppendRows(splits[level], begin, end, own.emplace_back(1, 0));
    begin = splits[level][begin];
    end = splits[level][end];
  }
  const Shape element = values.shape().From(1);
  const Shape shape = splits.empty() ? element : element.WithInsertedDim(0, end - begin);
  ASSIGN_OR_RETURN(Tensor part, values.View(shape, begin * element.num_elements()).Copy());
  return std::make_shared<RaggedVariant>(std::move(own), splits_dtype, std::move(part));
}

absl::Status ToVariant(KernelContext& c) {
  const int levels = c.num_inputs() - 1;
  ASSIGN_OR_RETURN(NestedSplits splits, InputSplits(c, levels));
  const DataType splits_dtype = c.attr("Tsplits").type();
  const std::span<ObjectRef> encoded = c.output(0).flat<ObjectRef>();
  if (!c.attr("batched_input").boolean()) {
    encoded[0] = std::make_shared<RaggedVariant>(std::move(splits), splits_dtype, c.input(levels));
    return absl::OkStatus();
  }
  for (int64_t row = 0; row < std::ssize(encoded); ++row) {
    ASSIGN_OR_RETURN(encoded[row], EncodeRow(splits, splits_dtype, c.input(levels), row));
  }
  return absl::OkStatus();
}

using Parts = std::vector<const RaggedVariant*>;

absl::StatusOr<Parts> Decode(const KernelContext& c) {
  const int levels = c.plan<int>();
  const DataType dtype = c.attr("Tvalues").type(), splits_dtype = c.attr("Tsplits").type();
  Parts parts;
  for (const ObjectRef& element : c.input(0).flat<ObjectRef>()) {
    const auto* part = dynamic_cast<const RaggedVariant*>(element.get());
    if (part == nullptr) return InvalidArgument("element %d is not a ragged tensor", parts.size());
    if (std::ssize(part->splits) != levels || part->values().dtype() != dtype ||
        (levels > 0 && part->splits_dtype != splits_dtype)) {
      return InvalidArgument("element %d has %d splits of %v and values of %v, not %d of %v and %v",
                             parts.size(), part->splits.size(), part->splits_dtype,
                             part->values().dtype(), levels, splits_dtype, dtype);
    }
    parts.push_back(part);
  }
  return parts;
}

absl::Status OutputValues(KernelContext& c, const std::vector<Tensor>& values, const Shape& shape) {
  const int last = c.num_outputs() - 1;
  ASSIGN_OR_RETURN(c.output(last), JoinFlat(c.output_dtype(last), values));
  if (c.output(last).size() != shape.num_elements())
    return InvalidArgument("%d values cannot have the shape %v", c.output(last).size(), shape);
  c.output(last).Reshape(shape);
  return absl::OkStatus();
}

absl::Status StackDense(KernelContext& c, const Parts& parts) {
  const Shape element = parts.empty() ? Shape() : parts[0]->values().shape();
  std::vector<Tensor> values;
  for (const RaggedVariant* part : parts) {
    if (values.emplace_back(part->values()).shape() != element)
      return InvalidArgument("values of %v and %v cannot be stacked", element,
                             values.back().shape());
  }
  return OutputValues(c, values, element.WithInsertedDim(0, std::ssize(parts)));
}

absl::Status StackRagged(KernelContext& c, const Parts& parts) {
  ASSIGN_OR_RETURN(NestedSplits splits, SplitsOfShape(c.input(0).shape()));
  const size_t outer = splits.size();
  splits.resize(c.num_outputs() - 1, {0});
  const Shape first = parts.empty() ? Shape{0} : parts[0]->values().shape();
  std::vector<Tensor> values;
  for (const RaggedVariant* part : parts) {
    const Shape& shape = values.emplace_back(part->values()).shape();
    if (shape.is_scalar() || shape.rank() != first.rank() ||
        (shape.num_elements() > 0 && shape.From(1) != first.From(1))) {
      return InvalidArgument("values of %v and %v cannot be concatenated", first, shape);
    }
    const int64_t rows = part->splits.empty() ? shape.dim(0) : std::ssize(part->splits[0]) - 1;
    splits[outer].push_back(AddDims(splits[outer].back(), rows));
    size_t level = outer;
    for (const Ints& own : part->splits) AppendRows(own, 0, std::ssize(own) - 1, splits[++level]);
  }
  RETURN_IF_ERROR(OutputSplits(c, splits));
  return OutputValues(c, values, first.WithDim(0, splits.back().back()));
}

absl::Status FromVariant(KernelContext& c) {
  ASSIGN_OR_RETURN(const Parts parts, Decode(c));
  if (c.input(0).rank() > 0)
    return c.num_outputs() == 1 ? StackDense(c, parts) : StackRagged(c, parts);
  c.output(c.num_outputs() - 1) = parts[0]->values();
  return OutputSplits(c, parts[0]->splits);
}

// An element that holds nothing belongs to a row that nothing used, whose gradient is zero.
absl::Status ToVariantGradient(KernelContext& c) {
  const Shape& shape = c.output_shape(0);
  const Ints splits = c.input(1).ToInts();
  std::vector<Tensor> values;
  for (const ObjectRef& element : c.input(0).flat<ObjectRef>()) {
    const size_t row = values.size();
    if (const auto* part = dynamic_cast<const RaggedVariant*>(element.get())) {
      if (values.emplace_back(part->values()).dtype() == c.output_dtype(0)) continue;
      return InvalidArgument("gradient %d is %v, not %v", row, values[row].dtype(),
                             c.output_dtype(0));
    }
    if (row + 1 >= splits.size() || shape.is_scalar())
      return InvalidArgument("gradient %d is missing, and row_splits does not give its size", row);
    ASSIGN_OR_RETURN(
        Tensor zeros,
        Tensor::Allocate(c.output_dtype(0), shape.WithDim(0, splits[row + 1] - splits[row])));
    Clear(zeros);
    values.push_back(std::move(zeros));
  }
  return OutputValues(c, values, shape);
}

}  // namespace

void RegisterRaggedVariantKernels(KernelRegistry& kernels) {
  kernels.Add("RaggedTensorToVariant", ToVariant);
  kernels.Add("RaggedTensorFromVariant", FromVariant, Outputs::kSetByKernel);
  kernels.Add("RaggedTensorToVariantGradient", ToVariantGradient, Outputs::kSetByKernel);
}

}  // namespace runnel
