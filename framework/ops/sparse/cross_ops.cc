#include "framework/ops/sparse/cross_ops.h"

#include <algorithm>
#include <string>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sparse/operand.h"

namespace runnel {

namespace {

using enum CrossColumn::Kind;

absl::Status CheckColumn(const ShapeContext& c, const CrossColumn& column) {
  if (column.kind == kDense) return c.RequireRank(column.values, 2, "a dense input");
  if (column.kind == kRagged) {
    RETURN_IF_ERROR(c.RequireRank(column.values, 1, "ragged_values"));
    return c.RequireRank(column.rows, 1, "ragged_row_splits");
  }
  ASSIGN_OR_RETURN(const SparseOperand sparse,
                   SparseOperandAt(c, column.rows, column.values - column.rows));
  return CommonRank(sparse.rank, 2).status();
}

int CountOf(const ShapeContext& c, std::string_view types) {
  return static_cast<int>(c.attr(types).types().size());
}

// `order` has a letter for each column: R, S or D. The inputs have the kinds in that order.
absl::Status PlanColumns(ShapeContext& c, std::string_view order, int ragged, int sparse) {
  const int first_sparse = 2 * ragged, first_dense = first_sparse + 3 * sparse;
  if (std::ssize(order) != ragged + sparse + CountOf(c, "dense_types") ||
      std::ranges::count(order, 'R') != ragged || std::ranges::count(order, 'S') != sparse ||
      order.find_first_not_of("RSD") != std::string_view::npos) {
    return InvalidArgument("input_order '%s' does not describe the inputs", order);
  }
  CrossPlan plan;
  int next_ragged = 0, next_sparse = first_sparse, next_dense = first_dense;
  for (const char letter : order) {
    if (letter == 'R') {
      const int at = next_ragged++;
      plan.push_back({.kind = kRagged, .values = at, .rows = at + ragged});
    } else if (letter == 'S') {
      const int at = next_sparse++;
      plan.push_back(
          {.kind = kSparse, .values = at + sparse, .rows = at, .shape = at + 2 * sparse});
    } else {
      plan.push_back({.kind = kDense, .values = next_dense++});
    }
    RETURN_IF_ERROR(CheckColumn(c, plan.back()));
  }
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

absl::Status SparseCrossShape(ShapeContext& c) {
  const int sparse = CountOf(c, "sparse_types");
  if (sparse != c.attr("N").integer())
    return InvalidArgument("there are %d values for %d indices", sparse, c.attr("N").integer());
  SetSparseOutput(c, {.rank = 2});
  return PlanColumns(c, std::string(sparse, 'S') + std::string(CountOf(c, "dense_types"), 'D'), 0,
                     sparse);
}

absl::Status JoinedCrossShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(c.num_inputs() - 1, 0, "sep"));
  return SparseCrossShape(c);
}

absl::Status HashedCrossShape(ShapeContext& c) {
  const int salt = c.num_inputs() - 1;
  RETURN_IF_ERROR(c.RequireRank(salt - 2, 0, "num_buckets"));
  RETURN_IF_ERROR(c.RequireRank(salt - 1, 0, "strong_hash"));
  if (!Compatible(c.input(salt).num_elements(), 2))
    return InvalidArgument("salt must have two elements, but has shape %v", c.input(salt));
  return SparseCrossShape(c);
}

absl::Status RaggedCrossShape(ShapeContext& c) {
  const int ragged = CountOf(c, "ragged_values_types"), sparse = CountOf(c, "sparse_values_types");
  if (ragged != CountOf(c, "ragged_splits_types") || sparse != c.attr("Nsparse").integer())
    return InvalidArgument("each column needs as many values as splits or indices");
  for (const int output : {0, 1}) c.set_output(output, {kUnknownDim});
  return PlanColumns(c, c.attr("input_order").text(), ragged, sparse);
}

}  // namespace

void DefineCrossOps(OpRegistry& ops) {
  const auto signature = [](std::string_view extra_inputs, std::string_view dtype) {
    return absl::StrFormat(
        "(indices: N * int64, values: list sparse_types, shapes: N * int64, dense_inputs: list "
        "dense_types%s) -> (output_indices: int64, output_values: %s, output_shape: int64)",
        extra_inputs, dtype);
  };
  ops.Define("SparseCross", signature("", "out_type"))
      .Attrs({"hashed_output: bool", "num_buckets: int", "hash_key: int", "internal_type: type"})
      .Shapes(SparseCrossShape);
  ops.Define("SparseCrossV2", signature(", sep: string", "string")).Shapes(JoinedCrossShape);
  ops.Define("SparseCrossHashed",
             signature(", num_buckets: int64, strong_hash: bool, salt: int64", "int64"))
      .Shapes(HashedCrossShape);
  ops.Define("RaggedCross",
             "(ragged_values: list ragged_values_types, ragged_row_splits: list "
             "ragged_splits_types, sparse_indices: Nsparse * int64, sparse_values: list "
             "sparse_values_types, sparse_shape: Nsparse * int64, dense_inputs: list dense_types) "
             "-> (output_values: out_values_type, output_row_splits: out_row_splits_type)")
      .Attrs({"input_order: string", "hashed_output: bool", "num_buckets: int", "hash_key: int",
              "out_row_splits_type: index"})
      .Shapes(RaggedCrossShape);
}

}  // namespace runnel
