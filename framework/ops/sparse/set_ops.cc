#include <algorithm>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sparse/family.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {

namespace {

// Returns the rank that the operands share. The first `dense` inputs are dense, and the rest
// sparse.
absl::StatusOr<int64_t> OperandRank(const ShapeContext& c, int dense) {
  int64_t rank = kUnknownDim;
  for (int i = 0; i < c.num_inputs(); i += i < dense ? 1 : 3) {
    SparseOperand operand = {.rank = c.input(i).rank()};
    if (i >= dense) {
      ASSIGN_OR_RETURN(operand, SparseOperandAt(c, i));
    }
    ASSIGN_OR_RETURN(rank, CommonRank(rank, operand.rank));
  }
  if (rank == kUnknownDim || (rank >= 2 && rank <= kMaxRank)) return rank;
  return InvalidArgument("the operands must have a rank of 2 to %d, not %d", kMaxRank, rank);
}

// For an op that gives one number for each set or sequence.
absl::Status SummaryShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t rank, OperandRank(c, 0));
  if (rank != kUnknownDim) c.set_output(0, Shape::OfRank(static_cast<int>(rank) - 1));
  return absl::OkStatus();
}

void DefineSetOperation(OpRegistry& ops, std::string_view name, int dense) {
  const auto operand = [&](int i) {
    return i <= dense ? absl::StrFormat("set%d: T", i)
                      : absl::StrFormat("set%d_indices: int64, set%d_values: T, set%d_shape: int64",
                                        i, i, i);
  };
  ops.Define(name,
             absl::StrCat("(", operand(1), ", ", operand(2),
                          ") -> (result_indices: int64, result_values: T, result_shape: int64)"))
      .Attrs({"set_operation: string", "validate_indices: bool = true"})
      .Shapes([dense](ShapeContext& c) -> absl::Status {
        ASSIGN_OR_RETURN(const int64_t rank, OperandRank(c, dense));
        SetSparseOutput(c, {.rank = rank});
        return absl::OkStatus();
      });
}

}  // namespace

void DefineSetOps(OpRegistry& ops) {
  DefineSetOperation(ops, "DenseToDenseSetOperation", 2);
  DefineSetOperation(ops, "DenseToSparseSetOperation", 1);
  DefineSetOperation(ops, "SparseToSparseSetOperation", 0);
  ops.Define("SetSize", "(set_indices: int64, set_values: T, set_shape: int64) -> (size: int32)")
      .Attrs({"validate_indices: bool = true"})
      .Shapes(SummaryShape);
  ops.Define("EditDistance",
             "(hypothesis_indices: int64, hypothesis_values: T, hypothesis_shape: int64, "
             "truth_indices: int64, truth_values: T, truth_shape: int64) -> (output: float32)")
      .Attrs({"normalize: bool = true"})
      .Shapes(SummaryShape)
      .Widens();
}

}  // namespace runnel
