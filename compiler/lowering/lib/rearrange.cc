#include "compiler/lowering/lib/rearrange.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace runnel::lowering {

Axes AxisRange(size_t begin, size_t end) {
  Axes axes(end - begin);
  std::iota(axes.begin(), axes.end(), begin);
  return axes;
}

Array View(Array x, Dims dims, Layout layout) {
  return {x.builder(), x.builder().View(x.value(), std::move(dims), std::move(layout))};
}

Array Reshape(Array x, Dims dims) {
  return {x.builder(), x.builder().Reshape(x.value(), std::move(dims))};
}

Array Splat(Array scalar, Dims dims) {
  return {scalar.builder(), scalar.builder().Splat(scalar.value(), std::move(dims))};
}

Array Zeros(ir::Builder& builder, DataType dtype, Dims dims) {
  return Splat({builder, builder.Scalar(dtype, 0)}, std::move(dims));
}

Array Iota(ir::Builder& builder, DataType dtype, Dims dims, size_t axis) {
  Layout layout = Layout::Splat(dims.size());
  layout.strides[axis] = 1;
  return {builder, builder.Iota({dtype, std::move(dims)}, std::move(layout))};
}

Array Spread(Array x, Dims dims, const Axes& axes) {
  const Dims strides = Layout::Dense(x.dims()).strides;
  Layout layout = Layout::Splat(dims.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    if (x.dims()[i] != 1) layout.strides[axes[i]] += strides[i];
  }
  return View(x, std::move(dims), std::move(layout));
}

Array BroadcastTo(Array x, Dims dims) {
  const Axes last = AxisRange(dims.size() - x.rank(), dims.size());
  return Spread(x, std::move(dims), last);
}

Array Transpose(Array x, const Axes& order) {
  Dims dims;
  Axes places(order.size());
  for (const size_t axis : order) {
    places[axis] = dims.size();
    dims.push_back(x.dims()[axis]);
  }
  return Spread(x, std::move(dims), places);
}

Array Slice(Array x, size_t axis, const Dim& begin, const Dim& size) {
  Dims dims = x.dims();
  dims[axis] = size;
  return View(x, std::move(dims),
              Layout::Dense(x.dims(), begin * ir::Product(ir::Part(x.dims(), axis + 1))));
}

Array ReplaceSlice(Array x, size_t axis, const Dim& begin, Array slice) {
  Layout layout = Layout::Dense(x.dims(), begin * ir::Product(ir::Part(x.dims(), axis + 1)));
  return {x.builder(), x.builder().Update(x.value(), slice.value(), std::move(layout))};
}

Array Concatenate(const Arrays& parts, size_t axis) {
  Dims dims = parts[0].dims();
  for (const Array& part : std::span(parts).subspan(1)) dims[axis] += part.dims()[axis];
  Array whole(parts[0].builder(), parts[0].builder().Undefined({parts[0].dtype(), dims}));
  Dim begin = 0;
  for (const Array& part : parts) {
    whole = ReplaceSlice(whole, axis, begin, part);
    begin += part.dims()[axis];
  }
  return whole;
}

Array Reduce(Opcode combiner, Array x, const Axes& axes) {
  Axes order = AxisRange(0, x.rank());
  std::ranges::stable_partition(
      order, [&](size_t axis) { return !std::ranges::binary_search(axes, axis); });
  return {x.builder(), x.builder().Reduce(combiner, Transpose(x, order).value(), axes.size())};
}

}  // namespace runnel::lowering
