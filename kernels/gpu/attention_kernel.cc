#include "kernels/gpu/attention_kernel.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/fused_calls.h"
#include "kernels/fusion/attention_form.h"
#include "kernels/fusion/fused_call_kernel.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/multiply.h"
#include "kernels/gpu/tile_evaluator.h"

namespace runnel::gpu {
namespace {

using fusion::AttentionForm;

// Returns `a` times `b`, or times its transpose. Both are dense matrices.
absl::StatusOr<Tensor> MatMul(const Tensor& a, const Tensor& b, bool transposes_b,
                              GpuStream& stream) {
  if (a.dtype() != b.dtype()) return Unimplemented("the factors differ in their dtypes");
  const int64_t m = a.dim(0), k = a.dim(1), n = b.dim(transposes_b ? 0 : 1);
  ASSIGN_OR_RETURN(Tensor c, stream.Allocate(DataType::kFloat32, {m, n}));
  const Gemm::Operand right = {b.data(), 0, transposes_b ? 1 : n, transposes_b ? k : 1};
  RETURN_IF_ERROR(Multiply(a.dtype(), {1, m, n, k, {a.data(), 0, k, 1}, right, c.data(), m * n, n},
                           {}, stream));
  return c;
}

class TiledAttention {
 public:
  TiledAttention(AttentionForm form, Shape output, const AttentionTiling& tiling)
      : form_(std::move(form)), output_(std::move(output)) {
    const fusion::AttentionSizes& sizes = form_.sizes;
    const int64_t most_rows = std::max<int64_t>(tiling.scores_in_tile() / sizes.keys, 1);
    tile_rows_ = CeilDiv(sizes.queries(), CeilDiv(sizes.queries(), most_rows));
  }

  absl::Status operator()(std::span<const Tensor* const> inputs, KernelContext& c) const {
    absl::StatusOr<Tensor> output = Run(inputs, c.run());
    if (absl::IsUnimplemented(output.status())) return fusion::CallDefinition(c);
    ASSIGN_OR_RETURN(c.output(0), std::move(output));
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Tensor> Run(std::span<const Tensor* const> given, RunContext& run) const {
    auto& stream = static_cast<GpuStream&>(*run.stream);
    std::vector<Tensor> inputs;
    for (const Tensor* input : given) {
      if (!kPlainTypes.contains(input->dtype())) return Unimplemented("an input is not plain");
      ASSIGN_OR_RETURN(inputs.emplace_back(), OnDevice(*input, stream));
    }
    ASSIGN_OR_RETURN(Tensor output, stream.Allocate(DataType::kFloat32, output_));
    for (int64_t head = 0; head < form_.sizes.heads(); ++head) {
      if (run.limits.any()) RETURN_IF_ERROR(run.limits.Check());
      RETURN_IF_ERROR(RunHead(head, inputs, output, stream));
    }
    RETURN_IF_ERROR(stream.status());
    return output;
  }

  absl::Status RunHead(int64_t head, std::span<const Tensor> inputs, Tensor& output,
                       GpuStream& stream) const {
    const fusion::AttentionSizes& sizes = form_.sizes;
    const Ints matrix = fusion::CoordinatesOf(head, sizes.outer, sizes.query_axis);
    const auto evaluate = [&](const AttentionForm::Matrices& of, TileEvaluator::Tile tile) {
      return TileEvaluator(of.grid, std::move(tile), inputs, stream).EvaluateWhole(*of.expression);
    };
    ASSIGN_OR_RETURN(const Tensor keys, evaluate(form_.keys, {matrix, 0, sizes.keys}));
    ASSIGN_OR_RETURN(const Tensor values, evaluate(form_.values, {matrix, 0, sizes.keys}));
    const Ints& strides = form_.output_strides;
    StridedView to = {0, {strides[sizes.query_axis], strides.back()}};
    for (size_t axis = 0; axis < matrix.size(); ++axis) to.offset += matrix[axis] * strides[axis];
    for (int64_t first = 0; first < sizes.queries(); first += tile_rows_) {
      TileEvaluator::Tile tile = {matrix, first, std::min(tile_rows_, sizes.queries() - first)};
      ASSIGN_OR_RETURN(const Tensor queries, evaluate(form_.queries, tile));
      tile.source_of_scores =
          fusion::FindPart(*form_.weights.expression, fusion::Expression::Kind::kScores);
      ASSIGN_OR_RETURN(tile.scores, MatMul(queries, keys, /*transposes_b=*/true, stream));
      ASSIGN_OR_RETURN(const Tensor weights, evaluate(form_.weights, std::move(tile)));
      ASSIGN_OR_RETURN(const Tensor sums, MatMul(weights, values, /*transposes_b=*/false, stream));
      MoveBlock(BlockCopy::Make(sums.shape(), StridedView::Dense(sums.shape()), to), &sums, output,
                stream);
      to.offset += tile_rows_ * to.strides[0];
    }
    return absl::OkStatus();
  }

  AttentionForm form_;
  Shape output_;
  int64_t tile_rows_;
};

}  // namespace

void RegisterAttentionKernel(const AttentionTiling& tiling, KernelRegistry& kernels) {
  const auto find = [tiling](const Node& /*node*/, const fusion::Trace& trace) -> fusion::Shortcut {
    if (trace.expression == nullptr) return nullptr;
    std::optional<AttentionForm> form =
        fusion::FindAttentionForm(*trace.expression, trace.shape->num_elements());
    if (!form.has_value()) return nullptr;
    const int64_t heads = form->sizes.heads();
    if (!tiling.Applies(heads * form->sizes.queries() * form->sizes.keys, heads)) return nullptr;
    return TiledAttention(*std::move(form), *trace.shape, tiling);
  };
  kernels.AddFactory(kAttentionOp,
                     [find](const Node& node) { return fusion::MakeFusedCallKernel(node, find); });
}

}  // namespace runnel::gpu
