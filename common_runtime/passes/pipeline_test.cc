#include "common_runtime/passes/pipeline.h"

#include <random>

#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/random_graph.h"
#include "testing/run_pass.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(PipelineTest, TurnsAnExportedLayerIntoOneStep) {
  EXPECT_EQ(RunPass(Optimize, R"(
    function layer
      x = Arg float32
      w = Arg float32
      product = MatMul(x, w)
      two = Const float32[]{2}
      scale = AddV2(two, two)
      scaled = Mul(product, scale)
      y = Relu(scaled)
      out = Identity(y)
    return out
    x = Arg float32[?,2]
    w = Const float32[2,1]{1,2}
    y = StatefulPartitionedCall(x, w) f=layer
    return y)"),
            Dedent(R"(
    n0 = Arg
    n1 = Const float32[2,1]{1 2}
    n2 = Const float32[3,1]{0 4 -0}
    n3 = _MatMulWithEpilogue(n0, n1, n2) activation="Relu" has_normalization=true
    return n3)"));
}

TEST(PipelineTest, AnErrorInABranchStaysUnraisedUntilTheBranchIsTaken) {
  for (const std::string fault : {"FloorDiv(one, zero)", "Gather(one, zero)", "AddV2(one, half)"}) {
    const std::string graph = R"(
      function bad
        one = Const int32[]{1}
        zero = Const int32[]{0}
        half = Const float32[]{0.5}
        fault = )" + fault + R"(
        result = Identity(one, ^fault)
      return result
      function good
        two = Const int32[]{2}
      return two
      p = Arg bool[]
      y = StatelessIf(p) then_branch=bad else_branch=good
      return y)";
    EXPECT_EQ(CallGraph(graph, {"bool[]{false}"}), "int32[]{2}") << fault;
    EXPECT_ERROR(CallGraph(graph, {"bool[]{true}"}), InvalidArgument,
                 "function 'bad', node 'fault'");
  }
}

// The optimizer drops values that nothing uses, and their errors with them, but never an Assert.
void ExpectOptimizingKeepsResults(const RandomGraphOptions& options, int graphs) {
  int successes = 0;
  for (int seed = 0; seed < graphs; ++seed) {
    std::mt19937 random(seed);
    const std::string graph = RandomGraph(random, options);
    SCOPED_TRACE(::testing::Message() << "seed " << seed << "\n" << graph);
    TestModel plain(graph, {.optimize = false}), optimized(graph);
    for (int call = 0; call < 4; ++call) {
      const std::vector<Tensor> inputs = RandomGraphInputs(random);
      const auto want = plain.Run(inputs);
      const std::string outcome = OutcomeText(want);
      const bool may_be_dropped = outcome.find("(FloorDiv)") != std::string::npos ||
                                  outcome.find("(Gather)") != std::string::npos;
      if (may_be_dropped) continue;
      if (!want.ok()) ASSERT_NE(outcome.find("(Assert)"), std::string::npos) << outcome;
      ASSERT_EQ(Difference(optimized.Run(inputs), want, 1e-3), "");
      successes += want.ok() ? 1 : 0;
    }
  }
  EXPECT_GT(successes, graphs);
}

TEST(PipelineTest, KeepsTheResultsOfRandomFunctionalGraphs) {
  ExpectOptimizingKeepsResults({.dataflow_control = false}, 300);
}

TEST(PipelineTest, KeepsTheResultsOfRandomGraphsWithSwitchesAndFrames) {
  ExpectOptimizingKeepsResults({}, 1000);
}

}  // namespace

}  // namespace runnel
