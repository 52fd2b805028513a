#include "kernels/gpu/tile_evaluator.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/broadcast_plan.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/elementwise_kernels.h"
#include "kernels/gpu/reduction_kernels.h"

namespace runnel::gpu {

using fusion::Expression;

TileEvaluator::TileEvaluator(const fusion::Grid& grid, Tile tile, std::span<const Tensor> inputs,
                             GpuStream& stream)
    : grid_(grid),
      tile_(std::move(tile)),
      columns_(grid.axes[grid.column_axis]),
      inputs_(inputs),
      stream_(stream) {}

absl::StatusOr<Tensor> TileEvaluator::EvaluateWhole(const Expression& expression) {
  ASSIGN_OR_RETURN(Tensor value, Evaluate(expression));
  const Shape shape = {tile_.rows, columns_};
  if (value.shape() == shape) return value;
  ASSIGN_OR_RETURN(Tensor whole, stream_.Allocate(value.dtype(), shape));
  MoveBlock(
      BlockCopy::Make(shape, {0, BroadcastStrides(value.shape(), 2)}, StridedView::Dense(shape)),
      &value, whole, stream_);
  return whole;
}

absl::StatusOr<Tensor> TileEvaluator::Evaluate(const Expression& expression) {
  if (const auto found = values_.find(&expression); found != values_.end()) return found->second;
  ASSIGN_OR_RETURN(Tensor value, Compute(expression));
  return values_[&expression] = std::move(value);
}

absl::StatusOr<Tensor> TileEvaluator::Compute(const Expression& expression) {
  using enum Expression::Kind;
  if (!kPlainTypes.contains(expression.dtype))
    return Unimplemented("a tile cannot hold %v", expression.dtype);
  switch (expression.kind) {
    case kLoad:
      return Load(expression);
    case kPosition:
      return Positions(expression);
    case kJoin:
      return Join(expression);
    case kElementwise: {
      std::vector<Tensor> operands;
      for (const fusion::ExpressionRef& operand : expression.operands) {
        ASSIGN_OR_RETURN(operands.emplace_back(), Evaluate(*operand));
      }
      return ApplyOnDevice(expression.op, operands, expression.dtype, stream_);
    }
    case kReduction:
    case kSoftmax:
      return OverRows(expression);
    case kScores:
      if (&expression == tile_.source_of_scores) return tile_.scores;
      break;
    case kWeightedSum:
      break;
  }
  return Unimplemented("a tile has one matmul only");
}

absl::StatusOr<TileEvaluator::Access> TileEvaluator::AccessOf(const Expression& leaf) const {
  const std::optional<Ints> strides = fusion::StridesAlong(leaf.layout, grid_.axes);
  if (!strides.has_value()) return Unimplemented("an operand does not follow the tile's axes");
  Access access = {leaf.layout.offset(), (*strides)[grid_.row_axis], (*strides)[grid_.column_axis]};
  access.offset += tile_.first_row * access.row_stride;
  for (size_t axis = 0; axis < tile_.matrix.size(); ++axis)
    access.offset += tile_.matrix[axis] * (*strides)[axis];
  return access;
}

absl::Status TileEvaluator::CopyRows(const Expression& load, int64_t begin, int64_t end,
                                     Tensor& to) {
  if (begin >= end) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Access access, AccessOf(load));
  ASSIGN_OR_RETURN(const Tensor from,
                   OnDevice(load.input < 0 ? load.constant : inputs_[load.input], stream_));
  const int64_t columns = to.dim(1);
  MoveBlock(BlockCopy::Make({end - begin, columns},
                            {access.offset + begin * access.row_stride,
                             {access.row_stride, access.column_stride}},
                            {begin * columns, {columns, 1}}),
            &from, to, stream_);
  return absl::OkStatus();
}

absl::StatusOr<Tensor> TileEvaluator::Load(const Expression& load) {
  ASSIGN_OR_RETURN(const Access access, AccessOf(load));
  ASSIGN_OR_RETURN(Tensor value,
                   stream_.Allocate(load.dtype, {access.row_stride == 0 ? 1 : tile_.rows,
                                                 access.column_stride == 0 ? 1 : columns_}));
  RETURN_IF_ERROR(CopyRows(load, 0, value.dim(0), value));
  return value;
}

absl::StatusOr<Tensor> TileEvaluator::Positions(const Expression& position) {
  ASSIGN_OR_RETURN(const Access access, AccessOf(position));
  ASSIGN_OR_RETURN(Tensor down, stream_.Allocate(DataType::kInt32,
                                                 {access.row_stride == 0 ? 1 : tile_.rows, 1}));
  stream_.Launch(down.size(),
                 Range<int32_t>{down.data<int32_t>(), access.offset, access.row_stride});
  if (access.column_stride == 0) return down;
  ASSIGN_OR_RETURN(Tensor across, stream_.Allocate(DataType::kInt32, {1, columns_}));
  stream_.Launch(columns_, Range<int32_t>{across.data<int32_t>(), 0, access.column_stride});
  return ApplyOnDevice("Add", {{down, across}}, DataType::kInt32, stream_);
}

absl::StatusOr<Tensor> TileEvaluator::Join(const Expression& join) {
  ASSIGN_OR_RETURN(const Access position, AccessOf(*join.operands[0]));
  if (position.column_stride != 0 || position.row_stride < 0)
    return Unimplemented("the parts of a join do not follow each other row by row");
  ASSIGN_OR_RETURN(Tensor value, stream_.Allocate(join.dtype, {tile_.rows, columns_}));
  int64_t row = 0;
  for (size_t part = 0; part < join.ends.size(); ++part) {
    const int64_t ahead = std::max<int64_t>(join.ends[part] - position.offset, 0);
    const int64_t end = ahead == 0 ? 0
                        : position.row_stride == 0
                            ? tile_.rows
                            : std::min(CeilDiv(ahead, position.row_stride), tile_.rows);
    RETURN_IF_ERROR(CopyRows(*join.operands[part + 1], std::exchange(row, end), end, value));
  }
  return value;
}

absl::StatusOr<Tensor> TileEvaluator::OverRows(const Expression& expression) {
  if (!fusion::WorksOnRowsOf(expression, grid_))
    return Unimplemented("%s does not work on the tile's rows", expression.op);
  ASSIGN_OR_RETURN(const Tensor x, EvaluateWhole(*expression.operands[0]));
  const bool reduces = expression.kind == Expression::Kind::kReduction;
  ASSIGN_OR_RETURN(Tensor y, stream_.Allocate(x.dtype(), {tile_.rows, reduces ? 1 : columns_}));
  const AxisPlan rows = {tile_.rows, columns_, 1};
  if (reduces) {
    RETURN_IF_ERROR(ReduceOnDevice(expression.op == "Max" ? "Maximum" : "Add", rows,
                                   expression.op == "Mean" ? columns_ : 1, x, y, stream_));
  } else {
    SoftmaxOnDevice(rows, /*logarithm=*/false, x, y, stream_);
  }
  return y;
}

absl::StatusOr<Tensor> OnDevice(const Tensor& tensor, GpuStream& stream) {
  if (!tensor.host_accessible()) return tensor;
  ASSIGN_OR_RETURN(Tensor copy, stream.Allocate(tensor.dtype(), tensor.shape()));
  RETURN_IF_ERROR(stream.CopyToDevice(tensor.data(), copy.data(), tensor.byte_size()));
  return copy;
}

}  // namespace runnel::gpu
