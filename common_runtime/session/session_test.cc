#include "common_runtime/session/session.h"

#include <atomic>
#include <cfenv>
#include <thread>

#include "common_runtime/executor/tracer.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

// Ends only if its input is zero.
constexpr std::string_view kSpin = R"(
  function same
    n = Arg int32
  return n
  n = Arg int32
  y = While(n) cond=same body=same
  return y)";

constexpr std::string_view kDense = R"(
  x = Arg float32[?,2]
  v = VarHandleOp dtype=float32 shape=[2,2]
  first = Const float32[2,2]{1,0,0,1}
  init = AssignVariableOp(v, first)
  grow = AssignAddVariableOp(v, first)
  w = ReadVariableOp(v) dtype=float32
  product = MatMul(x, w)
  square = Square(product)
  y = Sub(square, product)
  return y)";

TEST(SessionTest, GivesManyThreadsEachTheirOwnAnswer) {
  TestModel model(kDense, {.threads = 2});
  ASSERT_OK(model.RunTarget("init"));
  std::vector<std::jthread> threads;
  for (int value = 1; value <= 6; ++value) {
    threads.emplace_back([&, value] {
      for (int call = 0; call < 200; ++call) {
        const std::string type = "float32[" + std::to_string(1 + call % 5 * 300) + ",2]{";
        const auto outputs = model.Run({ParseTensor(type + std::to_string(value) + "}")});
        ASSERT_OK(outputs);
        for (const float y : outputs->at(0).flat<float>()) ASSERT_EQ(y, value * (value - 1));
      }
    });
  }
}

TEST(SessionTest, SeesEachAssignmentToAVariableThatItTookForAConstant) {
  TestModel model(kDense);
  ASSERT_OK(model.RunTarget("init"));
  for (int scale = 1; scale < 8; ++scale) {
    EXPECT_EQ(model.Call({"float32[1,2]{1,0}"}),
              "float32[1,2]{" + std::to_string(scale * (scale - 1)) + " 0}");
    ASSERT_OK(model.RunTarget("grow"));
  }
  EXPECT_GT(model.session().variables().frozen_epoch(), 0);
}

TEST(SessionTest, AReaderNeverSeesHalfAnUpdate) {
  TestModel model(R"(
    v = VarHandleOp dtype=int32 shape=[5000]
    ones = Const int32[5000]{1}
    init = AssignVariableOp(v, ones)
    grow = AssignAddVariableOp(v, ones)
    y = ReadVariableOp(v) dtype=int32
    return y)");
  ASSERT_OK(model.RunTarget("init"));
  std::jthread writer([&] {
    for (int i = 0; i < 300; ++i) EXPECT_OK(model.RunTarget("grow"));
  });
  for (int i = 0; i < 300; ++i) {
    const Tensor value = model.Run()->at(0);
    ASSERT_EQ(value.flat<int32_t>().front(), value.flat<int32_t>().back());
  }
  writer.join();
  EXPECT_EQ(model.Run()->at(0).IntAt(0), 301);
}

TEST(SessionTest, StopsAtADeadlineAndCanRunAgain) {
  TestModel model(kSpin);
  EXPECT_ERROR(
      model.Run({Tensor::Scalar(1)}, {{.deadline = DeadlineAfter(std::chrono::milliseconds(5))}}),
      DeadlineExceeded, "timeout");
  EXPECT_OK(model.Run({Tensor::Scalar(0)},
                      {{.deadline = DeadlineAfter(std::chrono::milliseconds::max())}}));
  EXPECT_ERROR(TestModel(kSpin, {.timeout = std::chrono::milliseconds(5)}).Call({"int32[]{1}"}),
               DeadlineExceeded, "timeout");
}

TEST(SessionTest, StopsWhenAnotherThreadCancelsARunningLoop) {
  struct CallCounter final : Tracer {
    void BeginStep(const Node& /*node*/, int /*index*/) override {}
    void BeginCall(const Region& /*region*/) override { ++calls; }
    void End() override {}
    std::atomic<int64_t> calls = 0;
  } counter;
  std::atomic<bool> cancelled = false;
  const std::jthread canceller([&] {
    while (counter.calls < 100) std::this_thread::yield();
    cancelled = true;
  });
  EXPECT_ERROR(TestModel(kSpin).Run({Tensor::Scalar(1)},
                                    {.limits = {.cancelled = &cancelled}, .tracer = &counter}),
               Cancelled, "cancelled");
}

TEST(SessionTest, PlanningStopsAtADeadlineAndLaterRunsFinishIt) {
  TestModel model(kDense);
  ASSERT_OK(model.RunTarget("init"));
  const std::vector<Tensor> inputs = {ParseTensor("float32[1,2]{3,0}")};
  const RunOptions overdue = {{.deadline = DeadlineAfter(std::chrono::milliseconds(-1))}};
  int pauses = 0;
  while (model.Run(inputs, overdue).status().message().starts_with("while planning"))
    ASSERT_LT(++pauses, 20);
  EXPECT_GT(pauses, 2);
  EXPECT_EQ(model.Call({"float32[1,2]{3,0}"}), "float32[1,2]{6 0}");
}

TEST(SessionTest, APausedPlanSeesAWriteToAVariableThatItHasFrozen) {
  TestModel model(kDense);
  ASSERT_OK(model.RunTarget("init"));
  const std::atomic<bool> cancelled = true;
  for (int call = 0; call < 4; ++call) {
    EXPECT_ERROR(model.Run({ParseTensor("float32[1,2]{}")}, {{.cancelled = &cancelled}}), Cancelled,
                 "while planning");
  }
  ASSERT_OK(model.RunTarget("grow"));
  EXPECT_EQ(model.Call({"float32[1,2]{1,0}"}), "float32[1,2]{2 0}");
}

TEST(SessionTest, FoldingLargeConstantsPausesAndResumes) {
  const auto count_pauses = [](const std::string& size) {
    TestModel model("a = Const float32[" + size + R"(]{2}
      b = Neg(a)
      c = Square(b)
      d = Neg(c)
      e = Square(d)
      axis = Const int32[]{0}
      y = Max(e, axis)
      return y)");
    const std::atomic<bool> cancelled = true;
    int pauses = 0;
    while (pauses < 50 &&
           model.Run({}, {{.cancelled = &cancelled}}).status().message().starts_with("while"))
      ++pauses;
    EXPECT_EQ(model.Call(), "float32[]{16}");
    return pauses;
  };
  const int large = count_pauses("1048576");
  EXPECT_GT(large, count_pauses("4"));
  EXPECT_LT(large, 50);
}

TEST(SessionTest, FailsOnceClosed) {
  TestModel model(kSpin);
  model.session().Close();
  EXPECT_ERROR(model.Call({"int32[]{0}"}), Cancelled, "closed");
}

constexpr std::string_view kRecurrence = R"(
  function more
    n = Arg int32
    h = Arg float32
  return n
  function step
    n = Arg int32
    h = Arg float32
    one = Const int32[]{1}
    less = Sub(n, one)
    product = MatMul(h, h)
    next = Softsign(product)
  return less, next
  n = Arg int32[]
  h = Arg float32[8,8]
  loop = While(n, h) cond=more body=step
  return loop:1)";

TEST(SessionTest, AWarmCallAllocatesOnlyItsOutputs) {
  TestModel model(kRecurrence);
  const std::vector<Tensor> inputs = {Tensor::Scalar(50), ParseTensor("float32[8,8]{1}")};
  int64_t allocations = 0;
  ASSERT_OK(model.Run(inputs, {.allocations = &allocations}));
  EXPECT_GT(allocations, 1);
  EXPECT_LT(allocations, 10);
  for (int call = 0; call < 5; ++call) {
    ASSERT_OK(model.Run(inputs, {.allocations = &allocations}));
    EXPECT_LE(allocations, 1);
  }
}

TEST(SessionTest, NeitherWritesItsInputsNorSharesItsOutputs) {
  TestModel model("x = Arg int32\nc = Const int32[]{7}\ny = Neg(x)\nreturn y, y, x, c");
  const Tensor input = Tensor::Scalar(1);
  for (int call = 0; call < 2; ++call) {
    std::vector<Tensor> outputs = model.Run({input}).value();
    std::vector<int32_t> seen;
    for (Tensor& output : outputs) seen.push_back(std::exchange(*output.data<int32_t>(), 99));
    EXPECT_EQ(seen, (std::vector<int32_t>{-1, -1, 1, 7}));
  }
}

TEST(SessionTest, DoesNotTrustADeclaredShapeThatTheInputLacks) {
  TestModel model("x = Arg float32[2]\ny = Shape(x)\nreturn y");
  EXPECT_EQ(model.Call({"float32[2]{}"}), "int32[1]{2}");
  EXPECT_EQ(model.Call({"float32[3,1]{}"}), "int32[2]{3 1}");
  EXPECT_ERROR(model.Call({"int32[2]{}"}), InvalidArgument, "'x' takes float32, but was fed int32");
}

TEST(SessionTest, NamesAPlaceholderThatWasNotFed) {
  EXPECT_ERROR(TestModel("x = Arg float32[2]\ny = Neg(x)\nreturn y").RunTarget("y"),
               InvalidArgument, "node 'x' (Placeholder): it must be fed a tensor float32[2]");
}

TEST(SessionTest, RestoresTheHostsFloatingPointMode) {
  TestModel model("x = Arg float32\ny = Reciprocal(x)\nreturn y");
  const Tensor three = Tensor::Scalar(3.0F);
  std::fesetround(FE_DOWNWARD);
  const auto outputs = model.Run({three});
  // The reciprocal of three lies nearer to the float above it.
  const float afterwards = 1 / three.scalar<float>();
  std::fesetround(FE_TONEAREST);
  EXPECT_LT(afterwards, 1.0F / 3);
  EXPECT_EQ(outputs->at(0).scalar<float>(), 1.0F / 3);
}

}  // namespace

}  // namespace runnel
