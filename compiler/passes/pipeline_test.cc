#include "compiler/passes/pipeline.h"

#include "compiler/ir/parser.h"
#include "compiler/ir/printer.h"
#include "compiler/passes/trip_count.h"
#include "gtest/gtest.h"
#include "testing/graph_text.h"

namespace runnel::ir {
namespace {

std::string Optimized(std::string_view text) {
  Module module = Parse(text).value();
  const absl::Status status = Optimize(module);
  return status.ok() ? Print(module) : status.ToString();
}

TEST(PipelineTest, JoinsViews) {
  EXPECT_EQ(Optimized(R"(
    symbols 5
    x = f32[s0,4] parameter
    transposed = f32[4,s0] view(x) strides=[1,4]
    row = f32[s0] view(transposed) offset=2*s0 strides=[1]
    yield row)"),
            Dedent(R"(
    symbols 5
    v0 = f32[s0,4] parameter
    v1 = f32[s0] view(v0) offset=2 strides=[4]
    yield v1
  )"));
}

TEST(PipelineTest, MultipliesByEachPartOfAConcatenation) {
  EXPECT_EQ(Optimized(R"(
    p = f32[2,3,7] parameter
    old = f32[2,5,4] parameter
    new = f32[2,2,4] parameter
    empty = f32[2,7,4] undefined
    most = f32[2,7,4] update(empty, old) strides=[28,4,1]
    all = f32[2,7,4] update(most, new) offset=20 strides=[28,4,1]
    sums = f32[2,3,4] dot(p, all)
    turned = f32[2,4,7] view(all) strides=[28,1,4]
    scores = f32[2,3,7] dot(sums, turned)
    yield scores)"),
            Dedent(R"(
    v0 = f32[2,3,7] parameter
    v1 = f32[2,5,4] parameter
    v2 = f32[2,2,4] parameter
    v3 = f32[2,3,5] view(v0) strides=[21,7,1]
    v4 = f32[2,3,4] dot(v3, v1)
    v5 = f32[2,3,2] view(v0) offset=5 strides=[21,7,1]
    v6 = f32[2,3,4] dot(v5, v2)
    v7 = f32[2,3,4] add(v4, v6)
    v8 = f32[2,3,7] undefined
    v9 = f32[2,4,5] view(v1) strides=[20,1,4]
    v10 = f32[2,3,5] dot(v7, v9)
    v11 = f32[2,3,7] update(v8, v10) strides=[21,7,1]
    v12 = f32[2,4,2] view(v2) strides=[8,1,4]
    v13 = f32[2,3,2] dot(v7, v12)
    v14 = f32[2,3,7] update(v11, v13) offset=5 strides=[21,7,1]
    yield v14
  )"));
}

TEST(PipelineTest, FoldsAndMergesButKeepsNanAndSignedZero) {
  EXPECT_EQ(Optimized(R"(
    x = f32[2] parameter
    two = f32[] constant {2}
    one = f32[] div(two, two)
    zero = f32[] sub(two, two)
    same = f32[2] mul(x, one)
    a = f32[2] mul(same, zero)
    b = f32[2] mul(x, zero)
    c = f32[2] add(b, zero)
    yield a, c)"),
            Dedent(R"(
    v0 = f32[2] parameter
    v1 = f32[] constant {0}
    v2 = f32[2] mul(v0, v1)
    v3 = f32[2] add(v2, v1)
    yield v2, v3
  )"));
}

TEST(PipelineTest, HoistsOnlyWhatCannotFailAndDropsIdleState) {
  EXPECT_EQ(Optimized(R"(
    x = i32[4] parameter
    n = i32[] parameter
    i, fixed, unused = i32[], i32[], i32[] while(n, n, n) {
      a = i32[] parameter
      b = i32[] parameter
      c = i32[] parameter
      more = bool[] not_equal(a, b)
      yield more
    } {
      a = i32[] parameter
      b = i32[] parameter
      c = i32[] parameter
      four = i32[] constant {4}
      fits = bool[] less(b, four)
      check(fits) "out of range"
      step = i32[] view(x, b) scales=[1]
      next = i32[] add(a, step)
      square = i32[] mul(c, c)
      yield next, b, square
    }
    yield i, fixed)"),
            Dedent(R"(
    v0 = i32[4] parameter
    v1 = i32[] parameter
    v2 = i32[] constant {4}
    v3 = bool[] less(v1, v2)
    v4 = i32[] while(v1) {
      v5 = i32[] parameter
      v6 = bool[] not_equal(v5, v1)
      yield v6
    } {
      v7 = i32[] parameter
      check(v3) "out of range"
      v8 = i32[] view(v0, v1) scales=[1]
      v9 = i32[] add(v7, v8)
      yield v9
    }
    yield v4, v1
  )"));
}

constexpr char kCell[] = R"(
  symbols 10
  x = f32[s0,2,3] parameter
  w = f32[3,4] parameter
  start = f32[2,4] parameter
  zero = i32[] constant {0}
  one = i32[] constant {1}
  steps = i32[] iota offset=s0
  t, h = i32[], f32[2,4] while(zero, start) {
    t = i32[] parameter
    h = f32[2,4] parameter
    more = bool[] less(t, steps)
    yield more
  } {
    t = i32[] parameter
    h = f32[2,4] parameter
    row = f32[2,3] view(x, t) strides=[3,1] scales=[6]
    product = f32[2,4] dot(row, w)
    next = i32[] add(t, one)
    state = f32[2,4] max(h, product)
    yield next, state
  }
  yield h)";

TEST(PipelineTest, CountsTrips) {
  const Module module = Parse(kCell).value();
  EXPECT_EQ(TripCount(*module.body.instructions.back(), {{7}}), 7);
}

TEST(PipelineTest, LiftsASequencesMatMulOutOfItsLoop) {
  EXPECT_EQ(Optimized(kCell), Dedent(R"(
    symbols 10
    v0 = f32[s0,2,3] parameter
    v1 = f32[3,4] parameter
    v2 = f32[2,4] parameter
    v3 = i32[] constant {0}
    v4 = i32[] constant {1}
    v5 = i32[] iota offset=s0
    v6 = f32[2*s0,3] view(v0) strides=[3,1]
    v7 = f32[2*s0,4] dot(v6, v1)
    v8, v9 = i32[], f32[2,4] while(v3, v2) {
      v10 = i32[] parameter
      v11 = f32[2,4] parameter
      v12 = bool[] less(v10, v5)
      yield v12
    } {
      v13 = i32[] parameter
      v14 = f32[2,4] parameter
      v15 = f32[2,4] view(v7, v13) strides=[4,1] scales=[8]
      v16 = i32[] add(v13, v4)
      v17 = f32[2,4] max(v14, v15)
      yield v16, v17
    }
    yield v9
  )"));
}

TEST(PipelineTest, ExpandsAMatMulWithOneColumn) {
  EXPECT_EQ(Optimized(R"(
    x = f32[2,3] parameter
    w = f32[3,1] parameter
    y = f32[2,1] dot(x, w)
    yield y)"),
            Dedent(R"(
    v0 = f32[2,3] parameter
    v1 = f32[3,1] parameter
    v2 = f32[2,1,3] view(v0) strides=[3,0,1]
    v3 = f32[2,1,3] view(v1) strides=[0,0,1]
    v4 = f32[2,1,3] mul(v2, v3)
    v5 = f32[2,1] reduce(v4) by=add
    yield v5
  )"));
}

}  // namespace
}  // namespace runnel::ir
