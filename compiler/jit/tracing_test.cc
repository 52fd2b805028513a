#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common_runtime/tracing/trace.h"
#include "compiler/jit/jit.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel::jit {
namespace {

// Applies OP to x n times. The iteration in which i is 99 fails.
constexpr char kLoop[] = R"(
  function more
    i = Arg int32
    n = Arg int32
    x = Arg float32
    less = Less(i, n)
    return less
  function step
    i = Arg int32
    n = Arg int32
    x = Arg float32
    last = Const int32[]{99}
    left = Sub(last, i)
    one = FloorDiv(left, left)
    next = AddV2(i, one)
    y = OP(x)
    return next, n, y
  n = Arg int32[]
  x = Arg float32
  zero = Const int32[]{0}
  repeat = While(zero, n, x) cond=more body=step
  return repeat:2
)";

// Traces a warm call. Returns a line for each path of nested spans, in the order in which they
// first begin, with the number of spans on that path. It leaves out the steps of the loop's
// counter.
std::string TraceOfLoop(const std::string& op, int64_t size, int iterations, bool compiles = true) {
  TestModel model(
      absl::StrReplaceAll(kLoop, {{"OP", op}}),
      {.threads = 1, .compiler = compiles ? MakeJit({.mode = Options::Mode::kAlways}) : nullptr});
  const std::vector<Tensor> inputs = {Tensor::Scalar(iterations),
                                      ParseTensor(absl::StrCat("float32[", size, "]{0.5}"))};
  const auto untraced = model.Run(inputs);
  EXPECT_OK(tracing::Start());
  EXPECT_EQ(Difference(model.Run(inputs), untraced, 0), "");
  const tracing::Trace trace = tracing::Stop().value();

  std::vector<std::pair<std::string, tracing::Clock::time_point>> open;
  std::vector<std::string> paths;
  std::map<std::string, int> counts;
  for (const auto& [label, start, end, finished] : trace.threads.at(0).events) {
    if (label->kind == tracing::Kind::kStep && label->detail != op && label->detail != "While")
      continue;
    while (!open.empty() && open.back().second < end) open.pop_back();
    std::string path = open.empty() ? label->name : open.back().first + " > " + label->name;
    open.emplace_back(path, end);
    if (finished >= 0) absl::StrAppend(&path, " of ", finished);
    if (counts[path]++ == 0) paths.push_back(path);
  }
  std::string text;
  for (const std::string& path : paths) absl::StrAppend(&text, counts[path], " ", path, "\n");
  return text;
}

TEST(TracingTest, TheExecutorShowsEachConditionBodyAndStep) {
  EXPECT_EQ(TraceOfLoop("Tanh", 4, 20, /*compiles=*/false), Dedent(R"(
    1 run
    1 run > repeat
    21 run > repeat > condition
    20 run > repeat > body
    20 run > repeat > body > y
  )"));
}

TEST(TracingTest, CompiledCodeShowsItsLoopsAndLibraryCalls) {
  EXPECT_EQ(TraceOfLoop("Digamma", 4, 20), Dedent(R"(
    1 run
    1 run > compiled code
    1 run > compiled code > repeat of 20
    21 run > compiled code > repeat > condition
    20 run > compiled code > repeat > body
    20 run > compiled code > repeat > body > y
  )"));
}

TEST(TracingTest, ShortIterationsShowOnlyTheFirstFewAndTheShortestNone) {
  EXPECT_EQ(TraceOfLoop("Tanh", 2048, 20), Dedent(R"(
    1 run
    1 run > compiled code
    1 run > compiled code > repeat of 20
    8 run > compiled code > repeat > condition
    8 run > compiled code > repeat > body
  )"));
  EXPECT_EQ(TraceOfLoop("Tanh", 1, 20), Dedent(R"(
    1 run
    1 run > compiled code
    1 run > compiled code > repeat of 20
  )"));
}

TEST(TracingTest, CodeThatFailsEndsItsSpansBeforeTheExecutorRepeatsTheCall) {
  EXPECT_EQ(TraceOfLoop("Tanh", 1 << 17, 200), Dedent(R"(
    1 run
    1 run > compiled code
    1 run > compiled code > repeat
    100 run > compiled code > repeat > condition
    100 run > compiled code > repeat > body
    1 run > repeat
    100 run > repeat > condition
    100 run > repeat > body
    99 run > repeat > body > y
  )"));
}

}  // namespace
}  // namespace runnel::jit
