#ifndef RUNNEL_KERNELS_FUSION_GRID_H_
#define RUNNEL_KERNELS_FUSION_GRID_H_

#include <optional>
#include <span>
#include <vector>

#include "kernels/fusion/expression.h"

namespace runnel::fusion {

// A Grid views the elements of an expression as a batch of matrices.
struct Grid {
  Ints axes;  // The layouts are split into axes of these sizes.
  int row_axis, column_axis;
};

// Returns the stride of `layout` along each of `axes`, or nothing if the layout cannot be split
// into them.
std::optional<Ints> StridesAlong(Layout layout, const Ints& axes);

// Returns whether the expression's elements may differ along an axis.
bool VariesAlong(const Expression& expression, const Ints& axes, int axis);

// Appends the layouts of the expression's loads, without their trailing axes of sizes `inner`.
// Returns whether every layout had such trailing axes.
bool CollectOuterLayouts(const Expression& expression, const Ints& inner,
                         std::vector<Layout>& layouts);

// Returns whether the rows that a reduction or a softmax works on are the grid's rows.
bool WorksOnRowsOf(const Expression& expression, const Grid& grid);

// Returns the coordinates of element `index` among `axes`, treating axis `skipped` as having size
// 1.
inline Ints CoordinatesOf(int64_t index, std::span<const int64_t> axes, int skipped) {
  Ints coordinates(axes.size(), 0);
  for (int axis = static_cast<int>(axes.size()) - 1; axis >= 0 && index > 0; --axis) {
    if (axis == skipped) continue;
    coordinates[axis] = index % axes[axis];
    index /= axes[axis];
  }
  return coordinates;
}

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_GRID_H_
