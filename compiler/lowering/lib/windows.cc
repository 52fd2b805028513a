#include "compiler/lowering/lib/windows.h"

#include <algorithm>

#include "compiler/lowering/lib/indexing.h"
#include "compiler/lowering/lib/rearrange.h"

namespace runnel::lowering {

Array Patches(Array x, const Window& window, const Dims& output, Array padding) {
  const WindowAxis &down = window.height(), &across = window.width();
  const Dim batch = x.dims()[0], channels = x.dims()[3];
  const auto margins = [](const WindowAxis& axis) {
    return axis.pad_before + std::max<int64_t>(axis.overhang(), 0);
  };
  const Dims whole = {batch, x.dims()[1] + margins(down), x.dims()[2] + margins(across), channels},
             strides = Layout::Dense(whole).strides;
  if (whole != x.dims())
    x = UpdateAt(Splat(padding, whole), x,
                 {down.pad_before * strides[1] + across.pad_before * strides[2], strides}, {});
  return View(x, {batch, output[1], output[2], down.size, across.size, channels},
              {0,
               {strides[0], down.stride * strides[1], across.stride * strides[2],
                down.dilation * strides[1], across.dilation * strides[2], 1}});
}

Array Tap(Array patches, int64_t row, int64_t column) {
  const Dims& dims = patches.dims();
  return Reshape(Slice(Slice(patches, 3, row, 1), 4, column, 1),
                 {dims[0], dims[1], dims[2], dims[5]});
}

Array CombineTaps(Opcode combiner, int64_t rows, int64_t columns,
                  absl::FunctionRef<Array(int64_t row, int64_t column)> term) {
  Array total = term(0, 0);
  for (int64_t tap = 1; tap < rows * columns; ++tap)
    total = Apply(combiner, {total, term(tap / columns, tap % columns)});
  return total;
}

}  // namespace runnel::lowering
