#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/array/family.h"

namespace runnel {

void DefineLoggingOps(OpRegistry& ops) {
  ops.Define("Print", "(input: T, data: list U) -> (output: T)")
      .Attrs({"message: string = ''", "first_n: int = -1", "summarize: int = 3"})
      .Shapes(SameShapeAsInput)
      .WithUnknownRanks()
      .Stateful(Effect::kWrites);
  OpDef& print = ops.Define("PrintV2", "(input: string) -> ()")
                     .Attrs({"output_stream: string = stderr", "end: string"})
                     .Shapes([](ShapeContext& c) { return c.RequireRank(0, 0, "input"); })
                     .Stateful(Effect::kWrites);
  print.attrs.back().default_value = "\n";  // Attrs cannot spell white space.
  ops.Define("Timestamp", "() -> (ts: float64)").Shapes(ScalarOutputs).Stateful(Effect::kReads);
}

}  // namespace runnel
