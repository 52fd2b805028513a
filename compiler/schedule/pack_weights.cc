#include "compiler/schedule/pack_weights.h"

#include <algorithm>
#include <set>

#include "compiler/schedule/nest.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/weights/panels.h"
#include "framework/weights/weight.h"

namespace runnel::schedule {

bool WeightPacker::CanPack(const Nest& matmul) const {
  const Expr &dot = *AnchorOf(matmul), &right = *dot.operands[1];
  const Dims& strides = right.layout.strides;
  const bool is_one_matrix = std::all_of(strides.begin(), strides.end() - 2,
                                         [](const Dim& stride) { return stride == 0; });
  return program_.buffers[right.buffer].kind == Buffer::Kind::kConstant && right.scales.empty() &&
         is_one_matrix &&
         ir::AreConstant(ir::Join({matmul.dims.back(), dot.axes[0], right.layout.offset}, strides));
}

absl::StatusOr<ExprRef> WeightPacker::Pack(const Nest& matmul, int64_t panel) {
  const Expr& dot = *AnchorOf(matmul);
  Expr view = *dot.operands[1];
  const Panels panels = {.rows = dot.axes[0].constant(),
                         .columns = matmul.dims.back().constant(),
                         .width = panel,
                         .row_stride = view.layout.strides.back().constant(),
                         .column_stride = view.layout.strides.end()[-2].constant(),
                         .offset = view.layout.offset.constant()};
  const Buffer& source = program_.buffers[view.buffer];
  std::shared_ptr<Weight>& weight = weights_[view.buffer];
  if (weight == nullptr)
    weight = source.weight != nullptr ? source.weight : std::make_shared<Weight>(source.literal);
  Workers caller;
  ASSIGN_OR_RETURN(const Tensor form, weight->Packed(panels, caller));
  const auto [entry, is_new] = buffers_.try_emplace(form.data());
  if (is_new)
    entry->second = program_.AddBuffer({Buffer::Kind::kConstant, form.dtype(), form.size(), form});
  view.buffer = entry->second;
  view.layout = {0, ir::Join(Dims(view.layout.strides.size() - 2, 0), Dims{panels.rows, panel})};
  return Share(std::move(view));
}

absl::Status LoadWeights(Program& program) {
  std::set<int> read;
  ForEachStatement(program.body, [&](const Statement& statement) {
    // The kernel of a library call holds any weight that the plan has no elements for.
    if (statement.kind != Statement::Kind::kCall)
      read.insert(statement.reads.begin(), statement.reads.end());
    for (const Access& access : AccessesOf(statement.nest)) read.insert(access.view->buffer);
  });
  for (const int index : read) {
    Buffer& buffer = program.buffers[index];
    if (buffer.weight == nullptr || buffer.literal.has_value()) continue;
    ASSIGN_OR_RETURN(buffer.literal, buffer.weight->Plain());
  }
  return absl::OkStatus();
}

}  // namespace runnel::schedule
