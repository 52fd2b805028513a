#include "framework/ops/string_ops.h"

#include "framework/shape_context.h"

namespace runnel {

void DefineStringOps(OpRegistry& ops) {
  ops.Define("StringFormat", "(inputs: list T) -> (output: string)")
      .Attrs({"template: string = %s", "placeholder: string = %s", "summarize: int = 3"})
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
}

}  // namespace runnel
