#include <limits>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/lib/rearrange.h"
#include "compiler/lowering/lib/windows.h"
#include "compiler/lowering/rules.h"

namespace runnel::lowering {
namespace {

Array OverWindows(Opcode combiner, Array x, const Window& window, Array padding) {
  const Dims output = {x.dims()[0], window.height().output, window.width().output};
  const Array patches = Patches(x, window, output, padding);
  if (window.taps() > kMostUnrolledTaps) return Reduce(combiner, patches, {3, 4});
  return CombineTaps(combiner, window.height().size, window.width().size,
                     [&](int64_t row, int64_t column) { return Tap(patches, row, column); });
}

absl::Status Pool(Op& op) {
  const Array x = op.input(0);
  if (!op.context().stands_alone || x.is_integral() || x.size() == 0)
    return CallKernelOverBatch(op, 0);
  for (const Dim& dim : ir::Part(x.dims(), 1)) op.assume().Pin(dim);
  const auto& window = op.plan<Window>();
  if (op.node().Is("MaxPool")) {
    // As in the kernel, a window of nothing but -inf gives the lowest finite number.
    const Array lowest =
        x.Number(x.dtype() == DataType::kFloat32 ? std::numeric_limits<float>::lowest()
                                                 : std::numeric_limits<double>::lowest());
    return op.Return(Max(OverWindows(Opcode::kMax, x, window, lowest), lowest));
  }
  const Array sums = OverWindows(Opcode::kAdd, x, window, x.Number(0)),
              ones = Splat(x.Number(1), {1, x.dims()[1], x.dims()[2], 1});
  return op.Return(sums /
                   BroadcastTo(OverWindows(Opcode::kAdd, ones, window, x.Number(0)), sums.dims()));
}

}  // namespace

void AddPoolRules(Rules& rules) { rules.Add({"MaxPool", "AvgPool"}, {Pool}); }

}  // namespace runnel::lowering
