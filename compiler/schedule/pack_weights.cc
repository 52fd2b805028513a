#include "compiler/schedule/pack_weights.h"

#include <algorithm>

#include "compiler/schedule/nest.h"
#include "framework/errors.h"

namespace runnel::schedule {

bool WeightPacker::CanPack(const Nest& product) const {
  const Expr &dot = *AnchorOf(product), &right = *dot.operands[1];
  const Dims& strides = right.layout.strides;
  const bool is_one_matrix = std::all_of(strides.begin(), strides.end() - 2,
                                         [](const Dim& stride) { return stride == 0; });
  return program_.buffers[right.buffer].kind == Buffer::Kind::kConstant && right.scales.empty() &&
         is_one_matrix &&
         ir::AreConstant(
             ir::Join({product.dims.back(), dot.axes[0], right.layout.offset}, strides));
}

absl::StatusOr<ExprRef> WeightPacker::Pack(const Nest& product, int64_t panel) {
  const Expr& dot = *AnchorOf(product);
  Expr view = *dot.operands[1];
  const int64_t depth = dot.axes[0].constant(), columns = product.dims.back().constant(),
                offset = view.layout.offset.constant(),
                across = view.layout.strides.end()[-2].constant(),
                down = view.layout.strides.back().constant();
  panel = std::min(panel, columns);
  const auto [entry, is_new] =
      packed_.try_emplace({view.buffer, offset, across, down, depth, columns, panel});
  if (is_new) {
    const Tensor& from = program_.buffers[view.buffer].literal;
    ASSIGN_OR_RETURN(Tensor to, Tensor::Allocate(from.dtype(), {RoundUp(columns, panel) * depth}));
    Clear(to);
    VisitType<float, double, int32_t, int64_t>(from.dtype(), [&]<typename T>() {
      for (int64_t first = 0; first < columns; first += panel) {
        for (int64_t k = 0; k < depth; ++k) {
          for (int64_t j = 0; j < std::min(panel, columns - first); ++j)
            to.data<T>()[first * depth + k * panel + j] =
                from.data<T>()[offset + k * down + (first + j) * across];
        }
      }
    });
    entry->second = program_.AddBuffer({Buffer::Kind::kConstant, to.dtype(), to.size(), to});
  }
  view.buffer = entry->second;
  view.layout = {0, ir::Join(Dims(view.layout.strides.size() - 2, 0), Dims{depth, panel})};
  return Share(std::move(view));
}

}  // namespace runnel::schedule
