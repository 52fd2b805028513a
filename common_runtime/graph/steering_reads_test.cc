#include "common_runtime/graph/steering_reads.h"

#include <set>
#include <string>

#include "common_runtime/graph/calls.h"
#include "framework/ops/standard_ops.h"
#include "gtest/gtest.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

void ExpandCalls(Region& region, const FunctionLibrary& library) {
  for (Node* node : region.graph.nodes()) {
    node->regions.clear();
    for (const Callee& callee : CalleesOf(*node))
      ExpandCalls(*node->regions.emplace_back(InstantiateCallee(library, callee).value()), library);
  }
}

TEST(SteeringReadsTest, FollowsStateAndCallsButNotMatMuls) {
  FunctionLibrary library(StandardOps());
  const std::unique_ptr<Region> region = ParseGraph(R"(
    function fetch
      v = Arg resource
      called = ReadVariableOp(v) dtype=float32
      return called
    function more
      a = Arg float32
      b = Arg float32
      c = Arg float32
      v = Arg resource
      limit = ReadVariableOp(v) dtype=float32
      less = Less(a, limit)
      return less
    function step
      a = Arg float32
      b = Arg float32
      c = Arg float32
      v = Arg resource
      weights = ReadVariableOp(v) dtype=float32
      product = MatMul(a, weights)
      sum = AddV2(product, b)
      later = PartitionedCall(v) f=fetch
      idle = ReadVariableOp(v) dtype=float32
      return sum, later, idle, v
    v = VarHandleOp dtype=float32 shape=[1,1]
    before = ReadVariableOp(v) dtype=float32
    loop = While(before, before, before, v) cond=more body=step
    return loop:2)",
                                                    library);
  ExpandCalls(*region, library);
  std::set<std::string> names;
  for (const Node* read : FindSteeringReads(*region)) names.insert(read->name);
  EXPECT_EQ(names, (std::set<std::string>{"called", "limit"}));
}

}  // namespace
}  // namespace runnel
