#include "compiler/lowering/lib/indexing.h"

#include <utility>

#include "compiler/lowering/lib/rearrange.h"

namespace runnel::lowering {
namespace {

std::vector<ir::Index> Unwrap(const std::vector<Coordinate>& coordinates) {
  std::vector<ir::Index> indices;
  for (const Coordinate& coordinate : coordinates)
    indices.push_back({coordinate.value.value(), coordinate.stride});
  return indices;
}

struct Slices {
  Dims dims;
  Layout layout;
  std::vector<Coordinate> coordinates = {};
};

Slices LocateSlices(const Dims& whole, const Dims& outer, const Arrays& indices) {
  const Dims strides = Layout::Dense(whole).strides;
  Slices slices = {ir::Join(outer, ir::Part(whole, indices.size())),
                   {0, ir::Join(Dims(outer.size(), 0), ir::Part(strides, indices.size()))}};
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    const Array index = indices[axis];
    slices.coordinates.push_back({index.size() == 1
                                      ? Reshape(index, {})
                                      : Spread(index, slices.dims, AxisRange(0, outer.size())),
                                  strides[axis]});
  }
  return slices;
}

}  // namespace

Array AsIndex(Array index) {
  return kIndexTypes.contains(index.dtype()) ? index : Cast(index, DataType::kInt64);
}

Array CheckedIndex(Array index, const Dim& limit) {
  index = AsIndex(index);
  Check((index >= 0) & (index < index.Integer(limit)), "an index is out of range");
  return index;
}

Array ViewAt(Array x, Dims dims, Layout layout, const std::vector<Coordinate>& coordinates) {
  return {x.builder(),
          x.builder().View(x.value(), std::move(dims), std::move(layout), Unwrap(coordinates))};
}

Array UpdateAt(Array x, Array updates, Layout layout, const std::vector<Coordinate>& coordinates,
               std::optional<Opcode> combiner) {
  return {x.builder(), x.builder().Update(x.value(), updates.value(), std::move(layout),
                                          Unwrap(coordinates), combiner)};
}

Array GatherSlices(Array x, const Dims& outer, const Arrays& indices) {
  const Slices slices = LocateSlices(x.dims(), outer, indices);
  return ViewAt(x, slices.dims, slices.layout, slices.coordinates);
}

Array ScatterSlices(Array x, const Dims& outer, const Arrays& indices, Array updates,
                    std::optional<Opcode> combiner) {
  const Slices slices = LocateSlices(x.dims(), outer, indices);
  return UpdateAt(x, BroadcastTo(updates, slices.dims), slices.layout, slices.coordinates,
                  combiner);
}

}  // namespace runnel::lowering
