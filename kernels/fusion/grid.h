#ifndef RUNNEL_KERNELS_FUSION_GRID_H_
#define RUNNEL_KERNELS_FUSION_GRID_H_

#include <optional>
#include <span>
#include <vector>

#include "kernels/fusion/expression.h"

namespace runnel::fusion {

// Sees the elements of an expression as a batch of matrices.
struct Grid {
  Ints axes;  // The sizes of the axes that the layouts are to be split into.
  int row_axis, column_axis;
};

// The stride of `layout` along each of `axes`, if it can be split so.
std::optional<Ints> StridesAlong(Layout layout, const Ints& axes);

// Whether the expression's elements may differ along an axis.
bool VariesAlong(const Expression& expression, const Ints& axes, int axis);

// Adds the layouts that the expression loads by, without their last axes, whose sizes are `inner`.
// Returns whether each had such axes.
bool CollectOuterLayouts(const Expression& expression, const Ints& inner,
                         std::vector<Layout>& layouts);

// Whether the rows that a reduction or a softmax works on are those of the grid.
bool WorksOnRowsOf(const Expression& expression, const Grid& grid);

// The coordinates of element `index` among `axes`, whose axis `skipped` counts as one of size 1.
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
