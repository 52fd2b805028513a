#include "kernels/fusion/grid.h"

namespace runnel::fusion {

std::optional<Ints> StridesAlong(Layout layout, const Ints& axes) {
  Ints strides(axes.size());
  for (size_t axis = axes.size(); axis-- > 0;) {
    const std::optional<int64_t> stride = layout.TakeLast(axes[axis]);
    if (!stride.has_value()) return std::nullopt;
    strides[axis] = *stride;
  }
  return layout.axes().empty() ? std::optional(strides) : std::nullopt;
}

bool VariesAlong(const Expression& expression, const Ints& axes, int axis) {
  bool varies = false;
  ForEachPart(expression, [&](const Expression& part) {
    if (!part.operands.empty()) return;
    const std::optional<Ints> strides = StridesAlong(part.layout, axes);
    varies = varies || !strides.has_value() || (*strides)[axis] != 0;
  });
  return varies;
}

bool CollectOuterLayouts(const Expression& expression, const Ints& inner,
                         std::vector<Layout>& layouts) {
  bool fits = true;
  ForEachPart(expression, [&](const Expression& part) {
    if (!part.operands.empty()) return;
    Layout& layout = layouts.emplace_back(part.layout);
    for (size_t axis = inner.size(); axis-- > 0;)
      fits = fits && layout.TakeLast(inner[axis]).has_value();
  });
  return fits;
}

bool WorksOnRowsOf(const Expression& expression, const Grid& grid) {
  const int64_t columns = grid.axes[grid.column_axis];
  const Layout in_order = expression.kind == Expression::Kind::kReduction
                              ? Layout::Dense(expression.rows).Then(columns, 0)
                              : Layout::Dense(expression.rows * columns);
  return expression.length == columns && expression.layout == in_order &&
         grid.column_axis + 1 == std::ssize(grid.axes) &&
         in_order.size() == Shape(grid.axes).num_elements();
}

}  // namespace runnel::fusion
