// Sets the code for each op that has a lowering against its kernel, on a sample of mutated inputs,
// and against TensorFlow's recorded answers.

#include <cstdlib>

#include "absl/strings/match.h"
#include "compiler/ir/opcode.h"
#include "compiler/jit/jit.h"
#include "compiler/lowering/all_rules.h"
#include "framework/ops/standard_ops.h"
#include "framework/ops/variable_ops.h"
#include "gtest/gtest.h"
#include "testing/graph_text.h"
#include "testing/op_cases.h"
#include "testing/op_trial.h"
#include "testing/test_model.h"
#include "tools/ops/probe.h"

namespace runnel::jit {
namespace {

constexpr int kTrials = 200;

std::vector<std::string> LoweredOps() {
  std::vector<std::string> names = OpsWithoutCallees();
  std::erase_if(names,
                [](const std::string& name) { return lowering::AllRules().Find(name) == nullptr; });
  return names;
}

using EachOpTest = ::testing::TestWithParam<std::string>;

TEST_P(EachOpTest, CompiledCodeGivesTheKernelsOutcome) {
  const char* const given = std::getenv("RUNNEL_TRIALS");
  const int trials = given == nullptr ? kTrials : std::atoi(given);
  const auto compiler = MakeJit({.mode = Options::Mode::kAlways});
  int round = 0;
  SearchTrials(*StandardOps().Find(GetParam()), trials, [&](const OpTrial& trial) {
    const auto want = trial.Run(TestDevice());
    const bool is_sampled = ++round % 20 == 0 && !absl::IsResourceExhausted(want.status());
    if (is_sampled && !HasFailure())
      EXPECT_EQ(Difference(trial.Run(TestDevice(), compiler), want), "") << trial.ToString();
    return want.status();
  });
}

INSTANTIATE_TEST_SUITE_P(, EachOpTest, ::testing::ValuesIn(LoweredOps()),
                         [](const auto& info) { return info.param; });

// Whether the table of docs/ops.md promises compiled code for the node.
bool IsPromised(const Node& node) {
  const auto is_value = [](DataType dtype) {
    return ir::kValueTypes.contains(dtype) || dtype == DataType::kResource ||
           dtype == DataType::kVariant;
  };
  if (!std::ranges::all_of(node.output_types, is_value)) return false;
  if (node.def == nullptr || node.Is("Const")) return true;
  const AttrDef* const data = DataTypeAttr(*node.def);
  return Probe(*node.def, data == nullptr ? DataType::kFloat32 : node.attrs[data->name].type())
      .compiler;
}

// The rules decline nodes with any of these in their text, although the table lists their ops.
constexpr std::string_view kKnownDeclines[] = {
    "incompatible_shape_error=false",  // Equal, whose result's shape then varies.
    "is_max_k=false",                  // ApproxTopK compiles only where it is TopKV2.
    "reduction_dimension=",            // Likewise.
    "TensorArraySplit",                // The elements differ in shape.
    kAnonymousName,                    // Each run makes a new variable.
};

bool ShouldCompile(const OpCase& recorded) {
  for (const std::string_view text : kKnownDeclines) {
    if (absl::StrContains(recorded.graph, text)) return false;
  }
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(recorded.graph, library);
  for (const auto& [name, function] : library.functions()) {
    for (const NodeDef& node : function->nodes) {
      const OpDef& op = *StandardOps().Find(node.op);
      if (op.name != "Const" && !Probe(op, DataType::kFloat32).compiler) return false;
    }
  }
  return std::ranges::all_of(region->graph.nodes(),
                             [](const Node* node) { return IsPromised(*node); });
}

TEST(ShouldCompileTest, FollowsTheTableOfOps) {
  const auto should_compile = [](const std::string& node) {
    OpCase recorded;
    recorded.graph = "a = " + node + "\nreturn a";
    return ShouldCompile(recorded);
  };
  EXPECT_TRUE(should_compile("Neg(float32[]{1})"));
  EXPECT_FALSE(should_compile("Neg(complex64[]{1:0})"));
  EXPECT_FALSE(should_compile("Unique(float32[1]{1})"));
}

using RecordedCasesTest = ::testing::TestWithParam<std::string>;

TEST_P(RecordedCasesTest, AreCompiledAndGiveTensorFlowsAnswers) {
  const auto willing = MakeJit({.mode = Options::Mode::kAlways});
  const auto strict = MakeJit({.mode = Options::Mode::kRequire});
  for (const OpCase& recorded : ReadOpCases(GetParam())) {
    const auto compiler = ShouldCompile(recorded) ? strict : willing;
    EXPECT_EQ(recorded.Check(OpCase::Feeding::kData, {.compiler = compiler}), "")
        << recorded.Describe();
  }
}

INSTANTIATE_TEST_SUITE_P(, RecordedCasesTest, ::testing::ValuesIn(OpCaseFamilies()),
                         [](const auto& info) { return info.param; });

}  // namespace

}  // namespace runnel::jit
