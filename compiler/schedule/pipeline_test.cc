#include "compiler/schedule/pipeline.h"

#include <string>

#include "absl/strings/str_format.h"
#include "compiler/ir/parser.h"
#include "compiler/passes/pipeline.h"
#include "compiler/schedule/nest.h"
#include "compiler/schedule/printer.h"
#include "gtest/gtest.h"

namespace runnel::schedule {
namespace {

// Schedules a loop over an array `t` of 1,000 elements, whose `body` makes the next one as `u`.
// Returns the schedule if an iteration goes over the whole array, and else nothing.
std::string CopiesInLoop(const std::string& body) {
  ir::Module module = ir::Parse(R"(
    x = f32[1000] parameter
    n = i32[] parameter
    ids = i32[2] parameter
    zero = i32[] constant {0}
    one = i32[] constant {1}
    last, y = i32[], f32[1000] while(zero, x) {
      j = i32[] parameter
      unused = f32[1000] parameter
      more = bool[] less(j, n)
      yield more
    } {
      i = i32[] parameter
      t = f32[1000] parameter
      next = i32[] add(i, one)
      pair = i32[2] add(ids, i)
      )" + body + R"(
      yield next, u
    }
    yield y)")
                          .value();
  EXPECT_TRUE(ir::Optimize(module).ok());
  const Program program = Schedule(module, {}).value();
  int loops = 0;
  bool copies = false;
  ForEachStatement(program.body, [&](const Statement& loop) {
    if (loop.kind != Statement::Kind::kWhile) return;
    ++loops;
    ForEachStatement(loop.blocks[1], [&](const Statement& statement) {
      copies |= ir::Product(statement.nest.dims) == 1000;
    });
  });
  EXPECT_GT(loops, 0);
  return copies ? Print(program) : "";
}

TEST(InPlaceTest, GatherThenScatter) {
  EXPECT_EQ(CopiesInLoop(R"(
      old = f32[2] view(t, pair) strides=[0] scales=[1]
      u = f32[1000] update(t, old, ids) strides=[0] scales=[1])"),
            "");
}

TEST(InPlaceTest, BroadcastOfAnElement) {
  EXPECT_EQ(CopiesInLoop(R"(
      old = f32[8] view(t) offset=3 strides=[0]
      u = f32[1000] update(t, old, i) strides=[1] scales=[1])"),
            "");
}

TEST(InPlaceTest, UpdateThroughAReshape) {
  EXPECT_EQ(CopiesInLoop(R"(
      rows = f32[100,10] view(t) strides=[10,1]
      old = f32[10] view(t, next) strides=[1] scales=[10]
      changed = f32[100,10] update(rows, old, i) strides=[1] scales=[10]
      u = f32[1000] view(changed) strides=[1])"),
            "");
}

TEST(InPlaceTest, ReadOfTheOldArrayAfterItsUpdate) {
  EXPECT_EQ(CopiesInLoop(R"(
      a = f32[] view(t, n) scales=[1]
      half = f32[1000] update(t, a, i) scales=[1]
      b = f32[] view(t, i) scales=[1]
      u = f32[1000] update(half, b, n) scales=[1])"),
            "");
}

TEST(InPlaceTest, UpdateInABranch) {
  EXPECT_EQ(CopiesInLoop(R"(
      old = f32[2] view(t, pair) strides=[0] scales=[1]
      u = f32[1000] conditional(i) {
        yield t
      } {
        changed = f32[1000] update(t, old, ids) strides=[0] scales=[1]
        yield changed
      })"),
            "");
}

TEST(InPlaceTest, UpdateInAnInnerLoop) {
  EXPECT_EQ(CopiesInLoop(R"(
      old = f32[] view(t, i) scales=[1]
      end, inner = i32[], f32[1000] while(zero, t) {
        k = i32[] parameter
        idle = f32[1000] parameter
        again = bool[] less(k, i)
        yield again
      } {
        l = i32[] parameter
        s = f32[1000] parameter
        after = i32[] add(l, one)
        value = f32[] convert(l)
        changed = f32[1000] update(s, value, l) scales=[1]
        yield after, changed
      }
      u = f32[1000] update(inner, old, n) scales=[1])"),
            "");
}

TEST(InPlaceTest, TheCheckFindsAnIterationThatDoesGoOverTheArray) {
  EXPECT_NE(CopiesInLoop("u = f32[1000] neg(t)"), "");
}

TEST(RoutinesTest, NoNestOrRoutineGrowsWithTheProgram) {
  std::string text = "x0 = f32[64] parameter\n";
  for (int i = 0; i < 400; ++i)
    absl::StrAppendFormat(&text, "t%d = f32[64] tanh(x%d)\nx%d = f32[64] sub(t%d, x%d)\n", i, i,
                          i + 1, i, i);
  const Program program = Schedule(ir::Parse(text + "yield x400").value(), {}).value();
  EXPECT_GE(program.body.size(), 5);
  for (const Statement& routine : program.body) {
    ASSERT_EQ(routine.kind, Statement::Kind::kRoutine);
    for (const Statement& statement : routine.blocks[0])
      EXPECT_LE(CodeSizeOf(statement.nest), kMostNestSize);
  }
}

}  // namespace
}  // namespace runnel::schedule
