#include "framework/ops/linalg/matrix_batch.h"

#include <algorithm>
#include <optional>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {
namespace {

absl::Status PlanMatrixBatch(ShapeContext& c, int matrices, MatrixRule rule, Batches batches) {
  std::vector<MatrixSize> sizes;
  std::vector<Shape> leading;
  Shape batch;
  for (int i = 0; i < matrices; ++i) {
    RETURN_IF_ERROR(c.RequireMinRank(i, 2, "a batch of matrices"));
    const Shape& input = c.input(i);
    sizes.push_back({input.dim(input.rank() - 2), input.back()});
    const Shape& own = leading.emplace_back(input.Slice(0, input.rank() - 2));
    const std::optional<Shape> joint = i == 0                       ? own
                                       : batches == Batches::kEqual ? Unify(batch, own)
                                                                    : Broadcast(batch, own);
    if (!joint.has_value())
      return InvalidArgument("the batch axes of %v and %v do not match", c.input(0), input);
    batch = *joint;
  }
  ASSIGN_OR_RETURN(const std::vector<Shape> outputs, rule(c, sizes));
  for (int i = 0; i < c.num_outputs(); ++i)
    c.set_output(i, i < std::ssize(outputs) ? batch.Concat(outputs[i]) : Shape{0});
  if (!c.is_concrete()) return absl::OkStatus();
  auto& plan = c.NewPlan<MatrixBatch>();
  plan.count = batch.num_elements();
  if (batches == Batches::kBroadcast) plan.sources = BroadcastPlan::Make(batch, leading);
  return absl::OkStatus();
}

}  // namespace

OpDef& DefineMatrixOp(OpRegistry& ops, std::string_view name, std::string_view signature,
                      MatrixRule rule, Batches batches) {
  OpDef& op = ops.Define(name, signature).Attrs({"T: inexact"}).Widens();
  const auto matrices = static_cast<int>(std::ranges::count(op.inputs, "T", &ArgDef::type_attr));
  return op.Shapes([=](ShapeContext& c) { return PlanMatrixBatch(c, matrices, rule, batches); });
}

absl::StatusOr<int64_t> OrderOfSquare(MatrixSize matrix) {
  if (const std::optional<int64_t> order = Unify(matrix.rows, matrix.columns)) return *order;
  return InvalidArgument("the matrix must be square, but is %d by %d", matrix.rows, matrix.columns);
}

}  // namespace runnel
