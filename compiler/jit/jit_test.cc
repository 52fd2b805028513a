#include "compiler/jit/jit.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum Options::Mode;
using enum ManagedPlan::Detail;

SessionOptions With(Options::Mode mode, int threads = 2) {
  return {.threads = threads, .compiler = MakeJit({.mode = mode})};
}

// A recurrent layer over x[steps, batch, 8].
constexpr char kRecurrent[] = R"(
  function more
    t = Arg int32
    h = Arg float32
    x = Arg float32
    zero = Const int32[]{0}
    shape = Shape(x)
    steps = Gather(shape, zero)
    less = Less(t, steps)
    return less
  function step
    t = Arg int32
    h = Arg float32
    x = Arg float32
    one = Const int32[]{1}
    next = AddV2(t, one)
    w = Const float32[8,8]{0.5,-0.25,0.125,0.75,-0.5,0.25,0.0625,-0.125,0.3,-0.03}
    row = Gather(x, t)
    a = MatMul(row, w)
    b = MatMul(h, w) transpose_b=true
    sum = AddV2(a, b)
    y = Tanh(sum)
    return next, y, x
  x = Arg float32[?,?,8]
  zero = Const int32[]{0}
  h = Sum(x, zero)
  loop = While(zero, h, x) cond=more body=step
  return loop:1
)";

// Adds 1 to a variable n times, and before each divides by d - i.
constexpr char kCounter[] = R"(
  function more
    i = Arg int32
    n = Arg int32
    d = Arg int32
    v = Arg resource
    differs = NotEqual(i, n)
    return differs
  function step
    i = Arg int32
    n = Arg int32
    d = Arg int32
    v = Arg resource
    one = Const int32[]{1}
    divisor = Sub(d, i)
    unit = FloorDiv(divisor, divisor)
    add = AssignAddVariableOp(v, unit)
    next = AddV2(i, one, ^add)
    return next, n, d, v
  n = Arg int32[]
  d = Arg int32[]
  zero = Const int32[]{0}
  v = VarHandleOp dtype=int32 shape=[] shared_name=v
  start = AssignVariableOp(v, zero)
  loop = While(zero, n, d, v) cond=more body=step
  count = ReadVariableOp(v, ^loop) dtype=int32
  return count
)";

// A loop that takes 2^63 iterations for n = -1.
constexpr char kEndless[] = R"(
  function more
    i = Arg int64
    n = Arg int64
    differs = NotEqual(i, n)
    return differs
  function step
    i = Arg int64
    n = Arg int64
    one = Const int64[]{1}
    next = AddV2(i, one)
    return next, n
  n = Arg int64[]
  zero = Const int64[]{0}
  loop = While(zero, n) cond=more body=step
  return loop
)";

Tensor Sequence(int64_t steps, int64_t batch) {
  std::mt19937 random(steps * batch);
  return RandomTensor(DataType::kFloat32, {steps, batch, 8}, random);
}

int CompilesOf(TestModel& model) { return model.Prepare({Sequence(1, 1)})->compiles(); }

TEST(JitTest, SizesThatVaryTakeFewCompiles) {
  TestModel executor(kRecurrent), compiled(kRecurrent, With(kRequire));
  for (int i = 0; i < 200; ++i) {
    const Tensor x = Sequence(1 + i * 7 % 53, 1 + i * 5 % 19);
    ASSERT_EQ(Difference(compiled.Run({x}), executor.Run({x}), 1e-3), "") << i;
  }
  EXPECT_LE(CompilesOf(compiled), 4);
}

// Keras applies a dense layer to a sequence by gathering from its shape, and a 1-D convolution as
// one of height 1.
TEST(JitTest, SizesVaryThroughConvolutionsAndGatheredShapes) {
  const std::string text = R"(
    x = Arg float32[?,?,8]
    one = Const int32[]{1}
    image = ExpandDims(x, one)
    narrow = Const float32[1,3,8,20]{0.5,-0.25,0.125,0.75,-0.05}
    first = Conv2D(image, narrow) strides=[1,1,1,1] padding=SAME
    wide = Const float32[1,3,20,4]{0.25,-0.5,0.125}
    second = Conv2D(first, wide) strides=[1,1,1,1] dilations=[1,1,2,1] padding=VALID
    shape = Shape(second)
    free = Const int32[2]{0,2}
    sizes = Gather(shape, free)
    zero = Const int32[]{0}
    rows = Prod(sizes, zero)
    four = Const int32[]{4}
    flat = Pack(rows, four)
    y = Reshape(second, flat)
    return y
  )";
  TestModel executor(text), compiled(text, With(kRequire));
  for (int i = 0; i < 50; ++i) {
    const Tensor x = Sequence(1 + i * 7 % 5, 5 + i * 5 % 19);
    ASSERT_EQ(Difference(compiled.Run({x}), executor.Run({x})), "") << i;
  }
  EXPECT_LE(compiled.Prepare({Sequence(3, 9)})->compiles(), 4);
  EXPECT_EQ(Difference(compiled.Run({Sequence(2, 4)}), executor.Run({Sequence(2, 4)})), "");
  EXPECT_EQ(Difference(compiled.Run({Sequence(2, 1)}), executor.Run({Sequence(2, 1)})), "");
}

TEST(JitTest, WhatThePassesHoistIsCompiledAndStillWaitsForAnIteration) {
  TestModel model(R"(
    function more
      n = Arg int32
      h = Arg float32
      x = Arg float32
      i = Arg int32
      zero = Const int32[]{0}
      positive = Greater(n, zero)
      return positive
    function step
      n = Arg int32
      h = Arg float32
      x = Arg float32
      i = Arg int32
      one = Const int32[]{1}
      next = Sub(n, one)
      row = Gather(x, i)
      shape = Shape(row)
      same = Reshape(h, shape)
      sum = AddV2(same, row)
      return next, sum, x, i
    n = Arg int32[]
    h = Arg float32
    x = Arg float32
    i = Arg int32[]
    loop = While(n, h, x, i) cond=more body=step
    return loop:1
  )",
                  With(kRequire));
  const auto call = [&](const std::string& iterations, const std::string& row) {
    return model.Call({"int32[]{" + iterations + "}", "float32[2]{1,1}", "float32[2,2]{1,2,3,4}",
                       "int32[]{" + row + "}"});
  };
  EXPECT_EQ(call("2", "1"), "float32[2]{7 9}");
  EXPECT_EQ(call("0", "5"), "float32[2]{1 1}");
  EXPECT_ERROR(call("1", "5"), InvalidArgument, "5");
}

TEST(JitTest, AHotRegionIsCompiledByItself) {
  for (const int threads : {1, 2}) {
    TestModel executor(kRecurrent), model(kRecurrent, With(kAuto, threads));
    const std::shared_ptr<const ManagedPlan> managed = model.Prepare({Sequence(2, 2)});
    const Tensor x = Sequence(500, 3);
    const absl::StatusOr<std::vector<Tensor>> want = executor.Run({x});
    while (managed->compiles() < 2) ASSERT_EQ(Difference(model.Run({x}), want, 1e-3), "");
    EXPECT_EQ(Difference(model.Run({x}), want, 1e-3), "");
  }
}

TEST(JitTest, DeterministicCallsGiveTheSameBits) {
  TestModel model(
      kRecurrent,
      {.threads = 2, .compiler = MakeJit({.is_deterministic = true}), .is_deterministic = true});
  const Tensor x = Sequence(20, 9), first = model.Run({x}).value()[0];
  for (int i = 0; i < 1000; ++i) {
    if (i % 100 == 0) ASSERT_OK(model.Run({Sequence(i + 1, i / 100 + 1)}));
    ASSERT_EQ(std::memcmp(model.Run({x}).value()[0].data(), first.data(), first.byte_size()), 0);
  }
}

TEST(JitTest, AFailureLeavesVariablesAsTheExecutorWould) {
  TestModel executor(kCounter), compiled(kCounter, With(kRequire));
  for (TestModel* model : {&executor, &compiled}) {
    ASSERT_OK(model->RunTarget("start"));
    EXPECT_EQ(model->Call({"int32[]{5}", "int32[]{9}"}), "int32[]{5}");
    EXPECT_ERROR(model->Call({"int32[]{5}", "int32[]{3}"}), InvalidArgument, "zero");
    EXPECT_EQ(model->Call({"int32[]{0}", "int32[]{9}"}), "int32[]{8}");
  }
}

TEST(JitTest, ThreadsLoseNoUpdate) {
  for (const Options::Mode mode : {kAuto, kAlways, kRequire}) {
    TestModel model(kCounter, With(mode));
    ASSERT_OK(model.RunTarget("start"));
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; ++i) {
      threads.emplace_back([&] {
        for (int call = 0; call < 200; ++call) model.Call({"int32[]{10}", "int32[]{99}"});
      });
    }
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(model.Call({"int32[]{0}", "int32[]{9}"}), "int32[]{8000}");
  }
}

TEST(JitTest, LimitsStopACompiledLoop) {
  TestModel model(kEndless, With(kRequire));
  ASSERT_EQ(model.Call({"int64[]{1000}"}), "int64[]{1000}");
  const Tensor never = ParseTensor("int64[]{-1}");
  EXPECT_ERROR(
      model.Run({never}, {.limits = {.deadline = DeadlineAfter(std::chrono::milliseconds(20))}}),
      DeadlineExceeded, "");
  std::atomic<bool> cancelled = false;
  std::thread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    cancelled = true;
  });
  EXPECT_ERROR(model.Run({never}, {.limits = {.cancelled = &cancelled}}), Cancelled, "");
  canceller.join();
}

TEST(JitTest, RequireFailsWhereOnlyTheExecutorCanAnswer) {
  // The code checks that the window lies within `x`, while the op cuts it short.
  const std::string text = R"(
    x = Arg float32[4]
    at = Arg int32[1]
    two = Const int32[1]{2}
    end = AddV2(at, two)
    one = Const int32[1]{1}
    window = StridedSlice(x, at, end, one)
    y = Neg(window)
    return y
  )";
  TestModel required(text, With(kRequire));
  EXPECT_EQ(required.Call({"float32[4]{1,2,3,4}", "int32[1]{2}"}), "float32[2]{-3 -4}");
  EXPECT_ERROR(required.Call({"float32[4]{1,2,3,4}", "int32[1]{3}"}), Unimplemented, "require");
  EXPECT_EQ(TestModel(text, With(kAlways)).Call({"float32[4]{1,2,3,4}", "int32[1]{3}"}),
            "float32[1]{-4}");
}

TEST(JitTest, AWindowThatPassesTheEndIsClamped) {
  constexpr char kWindow[] = R"(
    x = Arg float32[?]
    begin = Arg int32[]
    three = Const int32[]{3}
    end = AddV2(begin, three)
    begins = Pack(begin)
    ends = Pack(end)
    steps = Const int32[1]{1}
    y = StridedSlice(x, begins, ends, steps)
    return y)";
  TestModel model(kWindow, With(kAlways)), compiled(kWindow, With(kRequire));
  EXPECT_EQ(model.Call({"float32[4]{1,2,3,4}", "int32[]{1}"}), "float32[3]{2 3 4}");
  EXPECT_EQ(model.Call({"float32[4]{1,2,3,4}", "int32[]{2}"}), "float32[2]{3 4}");
  // No start makes this window fit, so its code must not depend on that.
  EXPECT_EQ(compiled.Call({"float32[2]{1,2}", "int32[]{1}"}), "float32[1]{2}");
}

// Pads or cuts `x` to 20 elements. Each branch fails for the lengths that the other one serves.
constexpr char kPadOrCut[] = R"(
  function pad
    x = Arg float32
    twenty = Const int32[]{20}
    zero = Const int32[]{0}
    size = Size(x)
    missing = Sub(twenty, size)
    pair = Pack(zero, missing)
    paddings = Pack(pair)
    y = Pad(x, paddings)
    return y
  function cut
    x = Arg float32
    begin = Const int32[1]{0}
    size = Const int32[1]{20}
    y = Slice(x, begin, size)
    return y
  x = Arg float32[?]
  twenty = Const int32[]{20}
  size = Size(x)
  is_short = Less(size, twenty)
  fitted = If(is_short, x) then_branch=pad else_branch=cut
  y = Tanh(fitted)
  return y
)";

TEST(JitTest, ABranchThatFailsForOneSizeIsCompiledForThoseThatItServes) {
  TestModel executor(kPadOrCut), compiled(kPadOrCut, With(kRequire));
  std::mt19937 random(1);
  for (int64_t length = 40; length > 0; --length) {
    const Tensor x = RandomTensor(DataType::kFloat32, {length}, random);
    ASSERT_EQ(Difference(compiled.Run({x}), executor.Run({x})), "") << length;
  }
  EXPECT_LE(compiled.Prepare({RandomTensor(DataType::kFloat32, {30}, random)})->compiles(), 5);
}

TEST(JitTest, ASizeMayShrinkAsAnotherGrows) {
  const std::string text = R"(
    x = Arg float32[?,?,8]
    n = Arg int32[]
    zero = Const int32[]{0}
    begin = Pack(n, zero)
    ones = Const int32[2]{1,1}
    tail = StridedSlice(x, begin, begin, ones) end_mask=3
    y = Softmax(tail)
    return y
  )";
  for (const int threads : {1, 2}) {
    TestModel executor(text), compiled(text, With(kRequire, threads));
    // The mean of the first calls leaves a tail of no rows, and then one of far fewer than none.
    for (const auto& [steps, n] :
         {std::pair(300, 400), {300, 200}, {300, 100'000}, {300, 7}, {9, 8}, {500, 1}}) {
      const std::vector<Tensor> inputs = {Sequence(steps, 40), Tensor::Scalar(n)};
      EXPECT_EQ(Difference(compiled.Run(inputs), executor.Run(inputs)), "") << steps << ", " << n;
    }
  }
}

TEST(JitTest, ALongLoopBodyIsCompiledInRoutines) {
  std::string layers = "h0 = Identity(sum)\n";
  for (int i = 0; i < 40; ++i)
    absl::StrAppendFormat(&layers, "s%d = Softmax(h%d)\nh%d = Sub(s%d, h%d)\n", i, i, i + 1, i, i);
  const std::string text =
      absl::StrReplaceAll(kRecurrent, {{"y = Tanh(sum)", layers + "y = Tanh(h40)"}});
  TestModel executor(text), compiled(text, With(kRequire));
  const Tensor x = Sequence(5, 3);
  EXPECT_EQ(Difference(compiled.Run({x}), executor.Run({x}), 1e-3), "");
  EXPECT_CONTAINS(compiled.Prepare({x})->Explain(kAssembly), "runnel_routine2:");
}

TEST(JitTest, WhatCannotBeCompiledStaysInTheSameGraph) {
  const std::string text = R"(
    x = Arg float32[?]
    zero = Const float32[]{0}
    square = Mul(x, x)
    less = Sub(square, x)
    positive = Greater(less, zero)
    places = Where(positive)
    picked = GatherNd(x, places)
    y = Neg(picked)
    return y
  )";
  TestModel model(text, With(kAlways));
  EXPECT_EQ(model.Call({"float32[3]{2,1,3}"}), "float32[2]{-2 -3}");
  EXPECT_EQ(model.Call({"float32[3]{0,1,0}"}), "float32[0]{}");
  const std::string summary = model.Prepare({ParseTensor("float32[3]{2,1,3}")})->Explain(kSummary);
  EXPECT_CONTAINS(summary, "Where");
  EXPECT_CONTAINS(summary, "compiled for (float32[3])");
  EXPECT_ERROR(TestModel(text, With(kRequire)).Call({"float32[3]{2,1,3}"}), Unimplemented, "Where");
}

// Reverses the rows of x through a TensorArray, with `between` after it is written.
std::string ThroughTensorArray(const std::string& between) {
  return R"(
    x = Arg float32[?]
    zero = Const float32[]{0}
    positive = Greater(x, zero)
    two = Const int32[]{2}
    array = TensorArrayV3(two) dtype=float32
    order = Const int32[2]{0,1}
    flow = TensorArrayScatterV3(array, order, x, array:1)
  )" + between +
         R"(
    reverse = Const int32[2]{1,0}
    y = TensorArrayGatherV3(array, reverse, flow, ^between) dtype=float32
    places = Where(positive, ^y)
    return y, places
  )";
}

TEST(JitTest, ATensorArrayIsCompiledOnlyWithAllItsUses) {
  for (const bool is_parted : {false, true}) {
    TestModel model(
        ThroughTensorArray(is_parted ? "between = RandomUniform(order, ^flow) dtype=float32"
                                     : "between = Identity(flow)"),
        With(kAlways));
    EXPECT_EQ(model.Call({"float32[2]{-1,3}"}), "float32[2]{3 -1} int64[1,1]{1}");
    const std::string listing = model.Prepare({ParseTensor("float32[2]{-1,3}")})->Explain(kIr);
    EXPECT_EQ(listing.find("already been written") == std::string::npos, is_parted) << listing;
  }
}

TEST(JitTest, AZeroAfterReluStillMeetsAWeightThatIsNotFinite) {
  for (const std::string weight : {"0.5", "inf"}) {
    const std::string text = "x = Arg float32[1,70]\nw = Const float32[70,128]{1,-2," + weight +
                             ",0.25}\nh = Relu(x)\ny = MatMul(h, w)\nreturn y";
    for (const std::string x : {"float32[1,70]{-1,2,-3,4,0,1}", "float32[1,70]{-1,nan,-3}"})
      EXPECT_EQ(TestModel(text, With(kRequire)).Call({x}), TestModel(text).Call({x}));
  }
}

TEST(JitTest, ExplainsEachStage) {
  TestModel model(kRecurrent, With(kAuto));
  const std::shared_ptr<const ManagedPlan> managed = model.Prepare({Sequence(30, 4)});
  EXPECT_EQ(managed->compiles(), 1);
  EXPECT_CONTAINS(managed->Explain(kIr), "f32[120,8] dot(");
  EXPECT_CONTAINS(managed->Explain(kSchedule), "while {");
  EXPECT_CONTAINS(managed->Explain(kAssembly), "runnel_entry:");
  EXPECT_CONTAINS(managed->Explain(kGraphviz), "subgraph cluster");
}

// Calls until a compile has surely been asked for, and mostly not until it has ended.
void WarmUp(TestModel& model) {
  const Tensor x = Sequence(2000, 3);
  for (int i = 0; i < 12; ++i) model.Run({x}).value();
}

TEST(JitTest, ASessionMayCloseDuringACompile) {
  for (int i = 0; i < 10; ++i) {
    TestModel model(kRecurrent, With(kAuto));
    WarmUp(model);
    model.session().Close();
    EXPECT_FALSE(model.Run({Sequence(1, 1)}).ok());
  }
}

TEST(JitDeathTest, TheProcessMayLeaveDuringACompile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [] {
    TestModel model(kRecurrent, With(kAuto));
    WarmUp(model);
    std::exit(7);
  };
  for (int i = 0; i < 3; ++i) EXPECT_EXIT(leave(), ::testing::ExitedWithCode(7), "^$");
}

TEST(JitDeathTest, TheProcessMayLeaveWhileAnotherThreadCompilesAndRuns) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto leave = [](int milliseconds) {
    // The host's own handlers give the other thread time to meet what has been destroyed.
    std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
    static std::atomic<bool> has_run = false;
    std::thread([] {
      for (;; has_run = true) TestModel(kRecurrent, With(kAlways)).Run({Sequence(9, 3)}).value();
    }).detach();
    while (!has_run) std::this_thread::yield();
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    std::exit(7);
  };
  for (int i = 0; i < 4; ++i) EXPECT_EXIT(leave(7 * i), ::testing::ExitedWithCode(7), "^$");
}

TEST(JitTest, AChildOfForkCompiles) {
  TestModel model(kRecurrent, With(kAuto));
  WarmUp(model);
  const pid_t child = fork();
  if (child == 0) _exit(CompilesOf(model) > 0 && model.Run({Sequence(1, 1)}).ok() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace runnel::jit
