#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sparse/family.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {
namespace {

absl::Status SerializeShape(ShapeContext& c) {
  c.set_output(0, {3});
  return SparseOperandAt(c, 0).status();
}

absl::Status SerializeRowsShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 0));
  if (input.rank == 0 || input.rank == 1)
    return InvalidArgument("the sparse tensor must have rank 2 or more, not %d", input.rank);
  c.set_output(0, {kUnknownDim, 3});
  return absl::OkStatus();
}

absl::Status DeserializeShape(ShapeContext& c) {
  const Shape& packed = c.input(0);
  if (packed.is_scalar() || !Compatible(packed.back(), 3) || packed.num_elements() == 0)
    return InvalidArgument("serialized_sparse %v must hold one or more rows of 3", packed);
  SetSparseOutput(c, {});
  return absl::OkStatus();
}

}  // namespace

void DefineSparseSerializationOps(OpRegistry& ops) {
  constexpr std::string_view kPack =
      "(sparse_indices: int64, sparse_values: T, sparse_shape: int64) -> "
      "(serialized_sparse: out_type)";
  ops.Define("SerializeSparse", kPack).Attrs({"out_type: type = string"}).Shapes(SerializeShape);
  ops.Define("SerializeManySparse", kPack)
      .Attrs({"out_type: type = string"})
      .Shapes(SerializeRowsShape);
  const std::string unpacked =
      " -> (sparse_indices: int64, sparse_values: dtype, sparse_shape: int64)";
  ops.Define("DeserializeSparse", "(serialized_sparse: Tserialized)" + unpacked)
      .Attrs({"Tserialized: type = string"})
      .Shapes(DeserializeShape);
  ops.Define("DeserializeManySparse", "(serialized_sparse: string)" + unpacked)
      .Shapes(DeserializeShape);
}

}  // namespace runnel
