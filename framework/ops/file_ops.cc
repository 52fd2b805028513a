#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/core_ops.h"

namespace runnel {

void DefineFileOps(OpRegistry& ops) {
  ops.Define("ReadFile", "(filename: string) -> (contents: string)")
      .Shapes([](ShapeContext& c) {
        c.set_output(0, {});
        return c.RequireRank(0, 0, "the file's name");
      })
      .effect = Effect::kReads;
  ops.Define("WriteFile", "(filename: string, contents: string) -> ()")
      .Shapes([](ShapeContext& c) {
        RETURN_IF_ERROR(c.RequireRank(0, 0, "the file's name"));
        return c.RequireRank(1, 0, "the contents");
      })
      .Stateful(Effect::kWrites);
}

}  // namespace runnel
