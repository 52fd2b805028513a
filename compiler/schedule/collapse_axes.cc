#include "compiler/schedule/collapse_axes.h"

#include <utility>

#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

// Collapses `dims`, which are the axes from `first` on of the layouts that have them. The last
// `kept` stay as they are.
void Collapse(Nest& nest, Dims& dims, size_t first, size_t kept) {
  for (size_t axis = dims.size() - kept; axis-- > 0;) {
    const size_t at = first + axis;
    bool joins = axis + 1 + kept < dims.size();
    const auto test = [&](const Expr& expr, const Dims& /*dims*/) {
      const Dims& strides = expr.layout.strides;
      if (joins && at < strides.size()) joins = strides[at] == strides[at + 1] * dims[axis + 1];
    };
    ForEachExpr(nest, test);
    for (const Store& store : nest.stores) test(*store.place, {});
    if (!joins && dims[axis] != 1) continue;
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      if (at < expr.layout.strides.size())
        expr.layout.strides.erase(expr.layout.strides.begin() + at);
      return Share(std::move(expr));
    });
    if (joins) dims[axis + 1] *= dims[axis];
    dims.erase(dims.begin() + axis);
  }
}

void CollapseNest(Nest& nest) {
  const Expr* anchor = AnchorOf(nest);
  if (anchor != nullptr && anchor->opcode == Opcode::kReduce) {
    Dims axes = anchor->axes;
    Collapse(nest, axes, nest.dims.size(), 0);
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      if (expr.opcode != Opcode::kReduce) return Share(std::move(expr));
      expr.axes = axes;
      return axes.empty() ? expr.operands[0] : Share(std::move(expr));
    });
  }
  Dims dims = nest.dims;
  Collapse(nest, dims, 0, HasMatMul(nest) ? 2 : 0);
  nest.dims = std::move(dims);
}

}  // namespace

void CollapseAxes(Program& program) {
  ForEachBlock(program.body, [](Statements& block) {
    for (Statement& statement : block) CollapseNest(statement.nest);
  });
}

}  // namespace runnel::schedule
