#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/random/family.h"
#include "framework/ops/random/seeding.h"

namespace runnel {

namespace {

using enum Seeding::Source;

absl::Status KeyCounterShape(ShapeContext& c) {
  c.set_output(0, {1});
  c.set_output(1, {2});
  return absl::OkStatus();
}

absl::Status SkipShape(ShapeContext& c) {
  if (c.num_outputs() > 0) c.set_output(0, {3});
  return c.RequireRank(2, 0, "delta");
}

Edge Algorithm(Composer& c) {
  return c.Constant(Tensor::Scalar(static_cast<int32_t>(RandomAlgorithm::kPhilox)));
}

void ComposeKeyCounterAlg(Composer& c) {
  Node* state = c.AddNode("StatelessRandomGetKeyCounter", {c.input(0)});
  c.SetOutputs({state->output(0), state->output(1), Algorithm(c)});
}

}  // namespace

void DefineGeneratorStateOps(OpRegistry& ops) {
  Seeded(
      ops.Define("StatelessRandomGetKeyCounter", "(seed: Tseed) -> (key: uint64, counter: uint64)")
          .Attrs({"Tseed: index = int64"})
          .Shapes(KeyCounterShape),
      {kSeed});
  ops.Define("StatelessRandomGetKeyCounterAlg",
             "(seed: Tseed) -> (key: uint64, counter: uint64, alg: int32)")
      .Attrs({"Tseed: index = int64"})
      .ComposedBy(ComposeKeyCounterAlg);
  ops.Define("StatelessRandomGetAlg", "() -> (alg: int32)")
      .Stateful(Effect::kNone)
      .ComposedBy([](Composer& c) { c.SetOutputs({Algorithm(c)}); });
  Seeded(ops.Define("RngSkip", "(resource: resource, algorithm: int64, delta: int64) -> ()")
             .Shapes(SkipShape),
         {kVariable});
  Seeded(ops.Define("RngReadAndSkip",
                    "(resource: resource, alg: int32, delta: uint64) -> (value: int64)")
             .Shapes(SkipShape),
         {kVariable});
}

}  // namespace runnel
