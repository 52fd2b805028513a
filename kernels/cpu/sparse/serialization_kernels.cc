#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/sparse/operand.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/sparse/boxed_tensor.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {
namespace {

absl::Status Pack(const Tensor& part, Tensor& packed, int64_t at) {
  if (packed.dtype() == DataType::kVariant) {
    packed.data<ObjectRef>()[at] = std::make_shared<BoxedTensor>(part);
  } else if (packed.dtype() == DataType::kString) {
    ASSIGN_OR_RETURN(packed.data<std::string>()[at],
                     SerializeTensorProto(part, StringField::kTensorContent));
  } else {
    return InvalidArgument("out_type must be string or variant, not %v", packed.dtype());
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> Unpack(const Tensor& packed, int64_t at, DataType dtype) {
  if (packed.dtype() == DataType::kString)
    return ParseTensorProto(packed.data<std::string>()[at], dtype);
  const auto* box = packed.dtype() == DataType::kVariant
                        ? dynamic_cast<const BoxedTensor*>(packed.data<ObjectRef>()[at].get())
                        : nullptr;
  if (box != nullptr && box->tensors[0].dtype() == dtype) return box->tensors[0];
  return InvalidArgument("element %d of serialized_sparse holds no tensor of %v", at, dtype);
}

absl::Status Serialize(KernelContext& c) {
  for (int i = 0; i < 3; ++i) RETURN_IF_ERROR(Pack(c.input(i), c.output(0), i));
  return absl::OkStatus();
}

absl::Status SerializeRows(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape shape, DenseShape(c.input(2)));
  const Coordinates entries(c.input(0));
  RETURN_IF_ERROR(entries.CheckBounds(shape.dims()));
  RETURN_IF_ERROR(entries.CheckOrder());
  RETURN_IF_ERROR(c.AllocateOutput(0, {shape.dim(0), 3}));
  const int64_t rank = shape.rank() - 1;
  for (int64_t row = 0, begin = 0, end = 0; row < shape.dim(0); ++row, begin = end) {
    while (end < entries.size() && entries[end][0] == row) ++end;
    ASSIGN_OR_RETURN(Tensor indices, Tensor::Allocate(DataType::kInt64, {end - begin, rank}));
    for (int64_t i = begin; i < end; ++i)
      std::ranges::copy(entries[i].last(rank), indices.data<int64_t>() + (i - begin) * rank);
    RETURN_IF_ERROR(Pack(indices, c.output(0), 3 * row));
    RETURN_IF_ERROR(Pack(c.input(1).View({end - begin}, begin), c.output(0), 3 * row + 1));
    RETURN_IF_ERROR(Pack(c.input(2).View({rank}, 1), c.output(0), 3 * row + 2));
  }
  return absl::OkStatus();
}

// Stacks the tensors along the input's leading axes, in a shape that is large enough for each.
absl::Status Deserialize(KernelContext& c) {
  const Tensor& packed = c.input(0);
  const Shape batch = packed.shape().WithoutDim(packed.rank() - 1);
  const Coordinates places = Unravel(Iota(batch.num_elements()), batch);
  Ints flat, largest;
  std::vector<Tensor> values;
  for (int64_t i = 0; i < places.size(); ++i) {
    ASSIGN_OR_RETURN(const Tensor indices, Unpack(packed, 3 * i, DataType::kInt64));
    ASSIGN_OR_RETURN(values.emplace_back(), Unpack(packed, 3 * i + 1, c.output_dtype(1)));
    ASSIGN_OR_RETURN(const Tensor shape, Unpack(packed, 3 * i + 2, DataType::kInt64));
    RETURN_IF_ERROR(SparseOperandOf(indices.shape(), values[i].shape(), shape.shape()).status());
    if (i == 0) largest = shape.ToInts();
    RETURN_IF_ERROR(CommonRank(std::ssize(largest), shape.size()).status());
    std::ranges::transform(largest, shape.flat<int64_t>(), largest.begin(), std::ranges::max);
    const Coordinates entries(indices);
    for (int64_t entry = 0; entry < entries.size(); ++entry) {
      for (const IntSpan part : {places[i], entries[entry]})
        flat.insert(flat.end(), part.begin(), part.end());
    }
  }
  largest.insert(largest.begin(), batch.dims().begin(), batch.dims().end());
  ASSIGN_OR_RETURN(c.output(1), JoinFlat(c.output_dtype(1), values));
  RETURN_IF_ERROR(OutputInts(c, 0, flat, {c.output(1).size(), std::ssize(largest)}));
  return OutputInts(c, 2, largest);
}

}  // namespace

void RegisterSparseSerializationKernels(KernelRegistry& kernels) {
  kernels.Add("SerializeSparse", Serialize);
  kernels.Add("SerializeManySparse", SerializeRows, Outputs::kSetByKernel);
  for (const char* op : {"DeserializeSparse", "DeserializeManySparse"})
    kernels.Add(op, Deserialize, Outputs::kSetByKernel);
}

}  // namespace runnel
