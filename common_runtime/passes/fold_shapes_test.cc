#include "common_runtime/passes/fold_shapes.h"

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(FoldShapesTest, FoldsAKnownDimensionOfAPartialShapeAndStillRunsItsSource) {
  EXPECT_EQ(RunPass(FoldShapes, R"(
    x = Arg float32[?,3]
    shape = Shape(x)
    one = Const int32[]{1}
    zero = Const int32[]{0}
    width = GatherV2(shape, one, zero)
    return width)"),
            Dedent(R"(
    n0 = Arg
    n1 = Shape(n0)
    n2 = Const int32[]{1}
    n3 = Const int32[]{0}
    n4 = Const(^n1, ^n2, ^n3) int32[]{3}
    return n4)"));
}

TEST(FoldShapesTest, KeepsTheErrorOfWhatItMeasures) {
  constexpr std::string_view kGraph = R"(
    i = Arg int32[2]
    table = Const float32[3]{1}
    rows = Gather(table, i)
    size = Size(rows)
    return size)";
  EXPECT_EQ(CallGraph(kGraph, {"int32[2]{2}"}), "int32[]{2}");
  EXPECT_ERROR(CallGraph(kGraph, {"int32[2]{3}"}), InvalidArgument, "node 'rows'");
}

TEST(FoldShapesTest, LeavesAShapeThatALoopChanges) {
  constexpr std::string_view kGraph = R"(
    function short
      x = Arg float32
      size = Size(x)
      limit = Const int32[]{5}
      more = Less(size, limit)
    return more
    function double
      x = Arg float32
      axis = Const int32[]{0}
      y = ConcatV2(x, x, axis)
    return y
    x = Arg float32[1]
    loop = While(x) cond=short body=double
    shape = Shape(loop)
    return shape)";
  EXPECT_EQ(RunPass(FoldShapes, kGraph), Unchanged(kGraph));
  EXPECT_EQ(CallGraph(kGraph, {"float32[1]{}"}), "int32[1]{8}");
}

}  // namespace

}  // namespace runnel
