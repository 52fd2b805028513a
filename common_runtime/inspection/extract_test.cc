#include "common_runtime/inspection/extract.h"

#include "common_runtime/loading/loader.h"
#include "framework/ops/standard_ops.h"
#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

absl::StatusOr<Extract> ExtractFrom(TestModel& model, const Names& inputs, const Names& outputs) {
  Signature signature;
  for (const std::string& name : inputs) signature.inputs[name].tensor = name;
  for (const std::string& name : outputs) signature.outputs[name].tensor = name;
  return ExtractGraph(model.session(), signature);
}

// Saves the extract as a SavedModel, loads that, and calls it. Tensors go in the order of their
// keys.
std::string SaveAndCall(const absl::StatusOr<Extract>& extract, const Names& inputs) {
  if (!extract.ok()) return OutcomeText(extract);
  const std::string folder = NewFolder();
  WriteTestFile(folder + "/saved_model.pb",
                SerializeSavedModel(extract->graph, extract->signature).value());
  const MetaGraph meta = ReadSavedModel(folder, Names{"serve"}).value();
  const auto graph = std::make_shared<ModelGraph>(StandardOps());
  EXPECT_OK(graph->Import(meta.graph));
  const Signature& signature = meta.signatures.at("serving_default");
  std::vector<Tensor> values, outputs(signature.outputs.size());
  for (const std::string& input : inputs) values.push_back(ParseTensor(input));
  const absl::Status status = Session(graph, {.device = &TestDevice()})
                                  .Run({FindEdges(*graph, signature.inputs).value(),
                                        FindEdges(*graph, signature.outputs).value()},
                                       values, outputs);
  if (!status.ok()) return status.ToString();
  std::string text;
  for (const Tensor& output : outputs) text += (text.empty() ? "" : " ") + PrintTensor(output);
  return text;
}

constexpr std::string_view kModel = R"(
  function more
    n = Arg int32
    x = Arg float32
    v = Arg resource
  return n
  function step
    n = Arg int32
    x = Arg float32
    v = Arg resource
    one = Const int32[]{1}
    less = Sub(n, one)
    w = ReadVariableOp(v) dtype=float32
    scaled = Mul(x, w)
  return less, scaled, v
  n = Arg int32[]
  x = Arg float32[2]
  v = VarHandleOp dtype=float32 shape=[]
  two = Const float32[]{2}
  init = AssignVariableOp(v, two)
  hidden = Neg(x)
  loop = While(n, hidden, v) cond=more body=step
  halves = Unpack(loop:1) num=2
  y = AddV2(halves, halves:1)
  after_init = Identity(y, ^init)
  return y)";

TEST(ExtractDatasetTest, KeepsTheFunctionsThatDatasetsHold) {
  TestModel model(R"(function negate
                       x = Arg float32
                       y = Neg(x)
                     return y
                     function step
                       x = Arg float32
                       y = PartitionedCall(x) f=negate
                     return y
                     x = Arg float32[]
                     one = TensorDataset(x) output_shapes=[[]]
                     mapped = MapDataset(one) f=step output_types=[float32] output_shapes=[[]]
                     y = DatasetToSingleElement(mapped) output_types=[float32] output_shapes=[[]]
                     return y)");
  EXPECT_EQ(SaveAndCall(ExtractFrom(model, {"x:0"}, {"y:0"}), {"float32[]{2}"}), "float32[]{-2}");
}

class ExtractTest : public ::testing::Test {
 protected:
  ExtractTest() { EXPECT_OK(model_.RunTarget("init")); }

  TestModel model_{kModel};
};

TEST_F(ExtractTest, FreezesVariablesEvenInsideLoops) {
  const absl::StatusOr<Extract> extract = ExtractFrom(model_, {"n", "x"}, {"y"});
  EXPECT_EQ(SaveAndCall(extract, {"int32[]{3}", "float32[2]{1,2}"}), "float32[]{-24}");
  EXPECT_EQ(SerializeGraphDef(extract->graph)->find("Variable"), std::string::npos);
}

TEST_F(ExtractTest, CutsAtInnerTensorsAndKeepsTheirNames) {
  const Extract extract =
      ExtractFrom(model_, {"hidden:0", "n:0"}, {"halves:1", "hidden:0", "loop:1"}).value();
  EXPECT_EQ(SaveAndCall(extract, {"float32[2]{1,2}", "int32[]{1}"}),
            "float32[]{4} float32[2]{1 2} float32[2]{2 4}");
  ModelGraph graph(StandardOps());
  ASSERT_OK(graph.Import(ParseGraphDef(SerializeGraphDef(extract.graph).value()).value()));
  EXPECT_EQ(graph.FindNode("hidden")->op, "Placeholder");
  EXPECT_EQ(graph.FindNode("x"), nullptr);
  EXPECT_OK(graph.FindTensor("halves:1"));
}

TEST_F(ExtractTest, AnInputThatIsNotAFirstOutputGetsANameOfItsOwn) {
  const Extract extract = ExtractFrom(model_, {"halves:0", "halves:1"}, {"y"}).value();
  EXPECT_EQ(extract.signature.inputs.at("halves:1").tensor, "halves_1:0");
  EXPECT_EQ(SaveAndCall(extract, {"float32[]{1}", "float32[]{2}"}), "float32[]{3}");
}

TEST_F(ExtractTest, GivesTheSameBytesEachTime) {
  const auto bytes = [&] {
    return SerializeGraphDef(ExtractFrom(model_, {"n", "x"}, {"y"})->graph).value();
  };
  EXPECT_EQ(bytes(), bytes());
}

TEST_F(ExtractTest, SaysWhyItRefuses) {
  EXPECT_ERROR(ExtractFrom(model_, {"x"}, {"y"}), InvalidArgument, "the outputs also need 'n:0'");
  EXPECT_ERROR(ExtractFrom(model_, {"x"}, {"z"}), NotFound, "no node named 'z'");
  EXPECT_ERROR(ExtractFrom(model_, {"n", "x"}, {"after_init"}), FailedPrecondition,
               "variable 'v' cannot be frozen");
  TestModel uninitialized(kModel);
  EXPECT_ERROR(ExtractFrom(uninitialized, {"n", "x"}, {"y"}), FailedPrecondition, "has no value");
}

}  // namespace

}  // namespace runnel
