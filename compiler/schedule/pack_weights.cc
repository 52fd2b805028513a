#include "compiler/schedule/pack_weights.h"

#include <algorithm>

#include "compiler/schedule/nest.h"
#include "framework/errors.h"
#include "framework/weights/panels.h"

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
  const Panels panels = {.rows = dot.axes[0].constant(),
                         .columns = product.dims.back().constant(),
                         .width = panel,
                         .row_stride = view.layout.strides.back().constant(),
                         .column_stride = view.layout.strides.end()[-2].constant(),
                         .offset = view.layout.offset.constant()};
  const Tensor weight = program_.buffers[view.buffer].literal;
  const auto pack = [&]() -> absl::StatusOr<Tensor> {
    ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(weight.dtype(), {panels.size()}));
    panels.Pack(weight.data(), ElementSize(weight.dtype()), 0, panels.columns, packed.data());
    return packed;
  };
  ASSIGN_OR_RETURN(const Tensor form, store_.GetForm(weight, panels.Name(), pack));
  const auto [entry, is_new] = buffers_.try_emplace(form.data());
  if (is_new)
    entry->second = program_.AddBuffer({Buffer::Kind::kConstant, form.dtype(), form.size(), form});
  view.buffer = entry->second;
  view.layout = {0, ir::Join(Dims(view.layout.strides.size() - 2, 0), Dims{panels.rows, panel})};
  return Share(std::move(view));
}

}  // namespace runnel::schedule
