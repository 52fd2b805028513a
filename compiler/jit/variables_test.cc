// How compiled code shares variables with the executor and with other calls.

#include <optional>
#include <string>
#include <thread>
#include <tuple>

#include "absl/strings/str_replace.h"
#include "compiler/jit/jit.h"
#include "framework/execution/variable.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

using enum Options::Mode;

SessionOptions With(Options::Mode mode) {
  return {.threads = 2, .compiler = MakeJit({.mode = mode})};
}

Variable& VariableOf(TestModel& model, const std::string& name) {
  return *model.session().variables().FindOrCreate("", name);
}

void Set(TestModel& model, const std::string& name, std::string_view text) {
  ASSERT_OK(VariableOf(model, name).Write([&](Tensor& value) {
    value = ParseTensor(text);
    return absl::OkStatus();
  }));
}

// Counts iterations for as long as `go` is positive. The body reads it, and hands it to the
// condition.
constexpr char kWaiting[] = R"(
  function more
    i = Arg int64
    seen = Arg float32
    go = Arg resource
    count = Arg resource
    zero = Const float32[]{0}
    positive = Greater(seen, zero)
    return positive
  function step
    i = Arg int64
    seen = Arg float32
    go = Arg resource
    count = Arg resource
    one = Const int64[]{1}
    effect = EFFECT
    next = AddV2(i, one, ^effect)
    flags = ReadVariableOp(go) dtype=float32
    axis = Const int32[]{0}
    least = Min(flags, axis)
    return next, least, go, count
  first = Arg float32[]
  zero = Const int64[]{0}
  go = VarHandleOp dtype=float32 shape=[2] shared_name=go
  count = VarHandleOp dtype=int64 shape=[] shared_name=count
  loop = While(zero, first, go, count) cond=more body=step
  return loop:1
)";

// The parameters are the compiler's mode, if there is a compiler, and whether the passes run.
class WaitingLoopTest
    : public ::testing::TestWithParam<std::tuple<std::optional<Options::Mode>, bool>> {
 protected:
  static SessionOptions Chosen() {
    const auto [mode, optimize] = GetParam();
    SessionOptions options = mode.has_value() ? With(*mode) : SessionOptions();
    options.optimize = optimize;
    return options;
  }

  // Runs the loop, and ends it from this thread once `await` has returned.
  static void ExpectToEnd(std::string_view effect, void (*await)(TestModel&)) {
    TestModel model(absl::StrReplaceAll(kWaiting, {{"EFFECT", effect}}), Chosen());
    Set(model, "count", "int64[]{0}");
    Set(model, "go", "float32[2]{1,1}");
    model.Prepare({ParseTensor("float32[]{1}")});
    std::string outcome;
    std::thread worker([&] { outcome = model.Call({"float32[]{1}"}); });
    await(model);
    Set(model, "go", "float32[2]{1,-3}");
    worker.join();
    EXPECT_EQ(outcome, "float32[]{-3}");
  }
};

TEST_P(WaitingLoopTest, SeesAnotherCallsWrite) {
  ExpectToEnd("Identity(one)", [](TestModel& /*model*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  });
}

TEST_P(WaitingLoopTest, ShowsItsOwnWritesToTheCallThatEndsIt) {
  ExpectToEnd("AssignAddVariableOp(count, one)", [](TestModel& model) {
    while (VariableOf(model, "count").Read()->IntAt(0) < 100) std::this_thread::yield();
  });
}

INSTANTIATE_TEST_SUITE_P(, WaitingLoopTest,
                         ::testing::Combine(::testing::Values(std::nullopt, kAuto, kAlways),
                                            ::testing::Bool()));

TEST(VariablesTest, ALoopThatOnlyReadsItsVariableIsCompiledWhole) {
  TestModel model(absl::StrReplaceAll(kWaiting, {{"EFFECT", "Identity(one)"}}), With(kRequire));
  Set(model, "go", "float32[2]{-2,5}");
  EXPECT_EQ(model.Call({"float32[]{1}"}), "float32[]{-2}");
}

TEST(VariablesTest, AWriteThatLeavesMostOfALargeVariableDoesNotCopyIt) {
  const std::string text = R"(
    function assign
      table = Arg resource
      row = Arg float32
      shape = Const int32[2]{10000,2}
      all = BroadcastTo(row, shape)
      write = AssignVariableOp(table, all)
      return row, ^write
    function skip
      table = Arg resource
      row = Arg float32
      return row
    id = Arg int32[1]
    table = VarHandleOp dtype=float32 shape=[10000,2] shared_name=table
    old = ResourceGather(table, id) dtype=float32
    square = Mul(old, old)
    row = AddV2(square, old)
    one = Const int32[1]{1}
    end = AddV2(id, one)
    zero = Const int32[]{0}
    first = Gather(id, zero)
    never = Less(first, zero)
    write = WRITE
    now = ResourceGather(table, id, ^write) dtype=float32
    return now
  )";
  for (const auto& [write, want] :
       {std::pair("ResourceScatterAdd(table, id, row)", "float32[1,2]{8 8}"),
        std::pair("ResourceStridedSliceAssign(table, id, end, one, row)", "float32[1,2]{6 6}"),
        std::pair("If(never, table, row) then_branch=assign else_branch=skip",
                  "float32[1,2]{2 2}")}) {
    TestModel model(absl::StrReplaceAll(text, {{"WRITE", write}}), With(kAlways));
    Set(model, "table", "float32[10000,2]{2}");
    const void* const elements = VariableOf(model, "table").Read()->data();
    EXPECT_EQ(model.Call({"int32[1]{7}"}), want);
    EXPECT_EQ(VariableOf(model, "table").Read()->data(), elements) << write;
    EXPECT_GT(model.Prepare({ParseTensor("int32[1]{7}")})->compiles(), 0);
  }
}

}  // namespace
}  // namespace runnel::jit
