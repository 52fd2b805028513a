// Shows what each of the CPU's stages makes of a small program. Until AssignBuffers has run, the
// printer calls every temporary "arena".

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "compiler/ir/parser.h"
#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/coalesce.h"
#include "compiler/schedule/collapse_axes.h"
#include "compiler/schedule/form_nests.h"
#include "compiler/schedule/group_tasks.h"
#include "compiler/schedule/liveness.h"
#include "compiler/schedule/merge_nests.h"
#include "compiler/schedule/outline_routines.h"
#include "compiler/schedule/pipeline.h"
#include "compiler/schedule/printer.h"
#include "compiler/schedule/tile_matmuls.h"
#include "gtest/gtest.h"
#include "testing/graph_text.h"

namespace runnel::schedule {
namespace {

constexpr Target kAvx2 = {.vector_bytes = 32, .vector_registers = 16, .workers = 4};
constexpr Target kAvx512 = {.vector_bytes = 64, .vector_registers = 32, .workers = 4};

Program Formed(const std::string& text) { return FormNests(ir::Parse(text).value()); }
Program Fused(const std::string& text) { return Fuse(ir::Parse(text).value()); }

template <typename Stage, typename... Arguments>
std::string After(Stage stage, Program program, const Arguments&... arguments) {
  stage(program, arguments...);
  return Print(program);
}

// `e` has two users, of which the second reads it at `strides`.
std::string SharedValue(const std::string& strides) {
  return absl::StrFormat(R"(
    x = f32[8,8] parameter
    e = f32[8,8] exp(x)
    v = f32[8,8] view(e) strides=%s
    y = f32[8,8] add(e, v)
    yield y)",
                         strides);
}

// Each iteration replaces the arrays `a` and `b` by `next`.
std::string Loop(const std::string& next) {
  return absl::StrFormat(R"(
    x = f32[200] parameter
    go = bool[] parameter
    y, z = f32[200], f32[200] while(x, x) {
      p = f32[200] parameter
      q = f32[200] parameter
      yield go
    } {
      a = f32[200] parameter
      b = f32[200] parameter
      sum = f32[200] add(a, b)
      yield %s
    }
    yield y, z)",
                         next);
}

// A matmul by constant weights, and then a ReLU.
std::string Layer(int rows, int depth, int columns) {
  std::string weights = "1";
  for (int i = 1; i < depth * columns; ++i) weights += ",1";
  return absl::StrFormat(R"(
    x = f32[%1$d,%2$d] parameter
    w = f32[%2$d,%3$d] constant {%4$s}
    zero = f32[] constant {0}
    m = f32[%1$d,%3$d] dot(x, w)
    y = f32[%1$d,%3$d] max(m, zero)
    yield y)",
                         rows, depth, columns, weights);
}

std::string Softmax(const std::string& rows) {
  return absl::StrFormat(R"(
    symbols 512
    x = f32[%1$s,100] parameter
    e = f32[%1$s,100] exp(x)
    sums = f32[%1$s] reduce(e) by=add
    spread = f32[%1$s,100] view(sums) strides=[1,0]
    y = f32[%1$s,100] div(e, spread)
    yield y)",
                         rows);
}

TEST(FormNestsTest, ComputesViewsAndValuesWithOneUserInsideThatUser) {
  EXPECT_EQ(Print(Formed(R"(
    x = f32[4,8] parameter
    t = f32[8,4] view(x) strides=[1,8]
    e = f32[8,4] exp(t)
    y = f32[8] reduce(e) by=add
    yield y)")),
            Dedent(R"(
    nest [8] reduce [4]: arena1 <- argument0
    copy: result2 <- arena1)"));
}

TEST(FormNestsTest, GivesAValueWithTwoUsersABuffer) {
  EXPECT_EQ(Print(Formed(SharedValue("[8,1]"))), Dedent(R"(
    nest [8,8]: arena1 <- argument0
    nest [8,8]: result2 <- arena1)"));
}

TEST(FormNestsTest, ReplacesALoopsStateOnlyOnceAllOfTheNextIsKnown) {
  EXPECT_EQ(Print(Formed(Loop("sum, a"))), Dedent(R"(
    copy: arena2 <- argument0
    copy: arena3 <- argument0
    while {
    } {
      nest [200]: arena4 <- arena2 arena3
      copy: arena5 <- arena2
      copy: arena2 <- arena4
      copy: arena3 <- arena5
    }
    copy: result6 <- arena2
    copy: result7 <- arena3)"));
}

TEST(FormNestsTest, PutsAChecksStatementBeforeTheAccessThatItGuards) {
  EXPECT_EQ(Print(Formed(R"(
    x = f32[4] parameter
    i = i32[] parameter
    size = i32[] constant {4}
    fits = bool[] less(i, size)
    check(fits) "out of range"
    y = f32[] view(x, i) scales=[1]
    yield y)")),
            Dedent(R"(
    nest []: arena2 <- argument1
    check: arena2
    nest []: result3 <- argument0 argument1)"));
}

TEST(MergeNestsTest, JoinsAProducerAndAUserOfTheSameElement) {
  EXPECT_EQ(After(MergeNests, Formed(SharedValue("[8,1]"))),
            "nest [8,8]: arena1 result2 <- argument0\n");
}

TEST(MergeNestsTest, LeavesAUserOfOtherElementsApart) {
  EXPECT_EQ(After(MergeNests, Formed(SharedValue("[1,8]"))), Dedent(R"(
    nest [8,8]: arena1 <- argument0
    nest [8,8]: result2 <- arena1)"));
}

TEST(MergeNestsTest, MakesAnActivationTheEpilogueOfItsMatMul) {
  EXPECT_EQ(After(MergeNests, Formed(Layer(4, 3, 8))),
            "nest [4,8] dot [3] tile 1x1: arena1 result3 <- argument0 constant2\n");
}

TEST(RemoveDeadStoresTest, DropsTheStoreOfAValueThatNowStaysInARegister) {
  Program program = Formed(SharedValue("[8,1]"));
  MergeNests(program);
  EXPECT_EQ(After(RemoveDeadStores, program), "nest [8,8]: result2 <- argument0\n");
}

TEST(CoalesceCopiesTest, UpdatesALoopsStateInPlaceButNeverAnArgument) {
  EXPECT_EQ(After(CoalesceCopies, Formed(Loop("sum, b"))), Dedent(R"(
    copy: result6 <- argument0
    copy: result7 <- argument0
    while {
    } {
      nest [200]: result6 <- result6 result7
    })"));
}

TEST(CoalesceCopiesTest, KeepsTheCopiesThatASwapNeeds) {
  EXPECT_EQ(After(CoalesceCopies, Formed(Loop("b, a"))), Dedent(R"(
    copy: result6 <- argument0
    copy: result7 <- argument0
    while {
    } {
      copy: arena5 <- result6
      copy: result6 <- result7
      copy: result7 <- arena5
    })"));
}

TEST(ExpandCopiesTest, MakesACopyAFlatNest) {
  const Program program = Formed("x = f32[4,8] parameter\nyield x");
  EXPECT_EQ(Print(program), "copy: result1 <- argument0\n");
  EXPECT_EQ(After(ExpandCopies, program), "nest [32]: result1 <- argument0\n");
}

TEST(CollapseAxesTest, JoinsAxesOnlyWhereEveryLayoutRunsOn) {
  EXPECT_EQ(After(CollapseAxes, Fused(R"(
    x = f32[2,3,1,5] parameter
    bias = f32[5] parameter
    spread = f32[2,3,1,5] view(bias) strides=[0,0,0,1]
    y = f32[2,3,1,5] add(x, spread)
    sums = f32[2] reduce(x) by=add
    yield y, sums)")),
            Dedent(R"(
    nest [2] reduce [15]: result4 <- argument0
    nest [6,5]: result3 <- argument0 argument1)"));
}

TEST(GroupTasksTest, LeavesLightNestsToTheCaller) {
  EXPECT_EQ(After(GroupTasks, Fused(Softmax("2")), kAvx2), Dedent(R"(
    nest [2,100]: arena1 <- argument0
    nest [2] reduce [100]: arena2 <- arena1
    nest [2,100]: result3 <- arena1 arena2)"));
}

TEST(GroupTasksTest, NestsThatWorkRowByRowShareTasksAndScratch) {
  EXPECT_EQ(After(GroupTasks, Fused(Softmax("s0")), kAvx2), Dedent(R"(
    parallel s0 rows by 26 {
      nest [s0,100]: scratch1 <- argument0
      nest [s0] reduce [100]: scratch2 <- scratch1
      nest [s0,100]: result3 <- scratch1 scratch2
    })"));
}

TEST(GroupTasksTest, SplitsAMatMulOfFewRowsByColumnsIfThereAreWorkers) {
  const Program program = Fused(Layer(1, 256, 512));
  EXPECT_EQ(After(GroupTasks, program, kAvx2), Dedent(R"(
    parallel 512 columns by 128 {
      nest [1,512] dot [256] tile 1x1: result3 <- argument0 constant2
    })"));
  EXPECT_EQ(After(GroupTasks, program, Target()), Print(program));
}

TEST(TileMatMulsTest, FitsTheTileToTheRegistersAndReadsPackedWeights) {
  const auto tile = [](Program& program, const Target& target) {
    EXPECT_TRUE(TileMatMuls(program, target).ok());
  };
  const Program program = Fused(Layer(48, 16, 96));
  EXPECT_EQ(Print(program), "nest [48,96] dot [16] tile 1x1: result3 <- argument0 constant2\n");
  EXPECT_EQ(After(tile, program, kAvx2),
            "nest [48,96] dot [16] tile 4x24: result3 <- argument0 constant4\n");
  EXPECT_EQ(After(tile, program, kAvx512),
            "nest [48,96] dot [16] tile 8x48: result3 <- argument0 constant4\n");
}

TEST(OutlineRoutinesTest, CutsOnlyALongBlock) {
  const auto chain = [](int matmuls) {
    std::string text = "x0 = f32[8,8] parameter\n";
    for (int i = 0; i < matmuls; ++i)
      absl::StrAppendFormat(&text, "x%d = f32[8,8] dot(x%d, x%d)\n", i + 1, i, i);
    return Fused(absl::StrCat(text, "yield x", matmuls));
  };
  EXPECT_EQ(After(OutlineRoutines, chain(3)), Print(chain(3)));
  EXPECT_EQ(After(OutlineRoutines, chain(10)), Dedent(R"(
    routine 1 {
      nest [8,8] dot [8] tile 1x1: arena1 <- argument0
      nest [8,8] dot [8] tile 1x1: arena2 <- arena1
      nest [8,8] dot [8] tile 1x1: arena3 <- arena2
      nest [8,8] dot [8] tile 1x1: arena4 <- arena3
      nest [8,8] dot [8] tile 1x1: arena5 <- arena4
      nest [8,8] dot [8] tile 1x1: arena6 <- arena5
      nest [8,8] dot [8] tile 1x1: arena7 <- arena6
      nest [8,8] dot [8] tile 1x1: arena8 <- arena7
    }
    routine 2 {
      nest [8,8] dot [8] tile 1x1: arena9 <- arena8
      nest [8,8] dot [8] tile 1x1: result11 <- arena9
    })"));
}

TEST(AssignBuffersTest, PutsASmallTemporaryOnTheStackUnlessALibraryCallUsesIt) {
  EXPECT_EQ(After(AssignBuffers, Fused(R"(
    x = f32[4,8] parameter
    a = f32[4] reduce(x) by=add
    b = f32[] reduce(a) by=max
    y = f32[] library_call(b) callee=0
    yield y)")),
            Dedent(R"(
    nest [4] reduce [8]: stack1 <- argument0
    nest [] reduce [4]: arena2 <- stack1
    call 0: result4 <- arena2)"));
}

TEST(AssignBuffersTest, TemporariesThatAreNeverLiveTogetherShareASlot) {
  Program program = Fused(R"(
    symbols 10
    x = f32[s0,s0] parameter
    a = f32[s0,s0] dot(x, x)
    b = f32[s0,s0] dot(a, a)
    c = f32[s0,s0] dot(b, b)
    y = f32[s0,s0] dot(c, c)
    yield y)");
  AssignBuffers(program);
  std::string slots;
  for (int i = 0; i < std::ssize(program.buffers); ++i) {
    if (program.buffers[i].slot >= 0)
      absl::StrAppend(&slots, "arena", i, " in slot ", program.buffers[i].slot, "\n");
  }
  EXPECT_EQ(Print(program) + slots, Dedent(R"(
    nest [s0,s0] dot [s0] tile 1x1: arena1 <- argument0
    nest [s0,s0] dot [s0] tile 1x1: arena2 <- arena1
    nest [s0,s0] dot [s0] tile 1x1: arena3 <- arena2
    nest [s0,s0] dot [s0] tile 1x1: result5 <- arena3
    arena1 in slot 0
    arena2 in slot 1
    arena3 in slot 0)"));
  // Each slot takes 400 bytes, rounded up to a cache line.
  EXPECT_EQ(SlotOffsets(program, std::vector<int64_t>{10}, 1), (std::vector<int64_t>{0, 448, 896}));
}

}  // namespace
}  // namespace runnel::schedule
