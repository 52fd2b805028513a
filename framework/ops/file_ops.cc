#include "framework/ops/file_ops.h"

#include "framework/shape_context.h"

namespace runnel {

void DefineFileOps(OpRegistry& ops) {
  ops.Define("ReadFile", "(filename: string) -> (contents: string)")
      .Shapes([](ShapeContext& c) {
        c.set_output(0, {});
        return c.RequireRank(0, 0, "the file's name");
      })
      .Stateful(Effect::kReads);
}

}  // namespace runnel
