#include <array>

#include "api/c/c_api_fixture.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {

namespace {

using CGraphTest = CApiTest;

TEST_F(CGraphTest, InfersAttributesAndKnowsItsEdges) {
  const TF_Output x = Placeholder("x"), two = Constant("any [text]:1", Int(2));
  const TF_Output terms[] = {x, two, x};
  const TF_Output sum = Add("AddN", "sum", {}, [&](auto* d) {
    TF_AddInputList(d, terms, 3);
    TF_AddControlInput(d, two.oper);
  });
  ASSERT_OK(Outcome());
  EXPECT_EQ(Evaluate(x, 5, sum), std::vector{12});
  EXPECT_EQ(TF_OperationInputListLength(sum.oper, "inputs", status_), 3);
  EXPECT_EQ(TF_OperationInput({sum.oper, 1}).oper, two.oper);
  TF_Input consumers[2] = {};
  EXPECT_EQ(TF_OperationOutputConsumers(x, consumers, 2), 2);
  EXPECT_EQ(consumers[1].index, 2);
  TF_Operation* follower = nullptr;
  EXPECT_EQ(TF_OperationGetControlOutputs(two.oper, &follower, 1), 1);
  EXPECT_EQ(follower, sum.oper);
  EXPECT_EQ(TF_OperationNumControlInputs(sum.oper), 1);
}

TEST_F(CGraphTest, AMistakenOperationIsNotAdded) {
  const TF_Output x = Placeholder("x"),
                  row = Constant("row", MakeTensor<float>(TF_FLOAT, {1, 2}, {1, 2}));
  Add("NoSuchOp", "y", {});
  EXPECT_ERROR(Outcome(), NotFound, "NoSuchOp");
  Add("Neg", "x", {x});
  EXPECT_ERROR(Outcome(), InvalidArgument, "two nodes are named 'x'");
  Add("Neg", "^y", {x});
  EXPECT_ERROR(Outcome(), InvalidArgument, "a name may not");
  Add("AddV2", "y", {x, row});
  EXPECT_ERROR(Outcome(), InvalidArgument, "input 1 must be int32");
  Add("MatMul", "y", {row, row});
  EXPECT_ERROR(Outcome(), InvalidArgument, "node 'y' (MatMul)");
  Add("Neg", "y", {{x.oper, 1}});
  EXPECT_ERROR(Outcome(), OutOfRange, "has no output 1");
  TF_Graph* other = TF_NewGraph();
  Add("Neg", "y", {x}, nullptr, other);
  EXPECT_ERROR(Outcome(), InvalidArgument, "is in another graph");
  TF_DeleteGraph(other);
  EXPECT_EQ(Output("y").oper, nullptr);
}

TEST_F(CGraphTest, GivesAttributesBack) {
  const void* const texts[] = {"ab", "c"};
  const size_t lengths[] = {2, 1};
  const int64_t dims[] = {3, -1};
  const int64_t* const shapes[] = {nullptr, dims};
  const int ranks[] = {-1, 2};
  TF_Operation* node = Add("NoOp", "node", {}, [&](auto* d) {
                         TF_SetAttrStringList(d, "_texts", texts, lengths, 2);
                         TF_SetAttrShapeList(d, "_shapes", shapes, ranks, 2);
                         TF_SetAttrIntList(d, "_ints", dims, 2);
                         TF_SetAttrTensor(d, "_tensor", Int(7).get(), status_);
                       }).oper;
  const TF_AttrMetadata metadata = TF_OperationGetAttrMetadata(node, "_texts", status_);
  EXPECT_EQ(std::tuple(metadata.type, metadata.list_size, metadata.total_size),
            std::tuple(TF_ATTR_STRING, 2, 3));
  void* starts[2];
  size_t sizes[2];
  char characters[3];
  TF_OperationGetAttrStringList(node, "_texts", starts, sizes, 2, characters, 2, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "too small");
  TF_OperationGetAttrStringList(node, "_texts", starts, sizes, 2, characters, 3, status_);
  EXPECT_EQ(std::string(static_cast<char*>(starts[1]), sizes[1]), "c");
  int64_t *got_dims[2], storage[2] = {};
  int got_ranks[2];
  TF_OperationGetAttrShapeList(node, "_shapes", got_dims, got_ranks, 2, storage, 2, status_);
  EXPECT_EQ(std::tuple(got_ranks[0], got_ranks[1], got_dims[1][0]), std::tuple(-1, 2, 3));
  TF_Tensor* tensor = nullptr;
  TF_OperationGetAttrTensor(node, "_tensor", &tensor, status_);
  EXPECT_EQ(ValuesOf<int32_t>(Own(tensor)), std::vector{7});
  TF_OperationGetAttrInt(node, "_ints", storage, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "is list(int), not int");
  EXPECT_EQ(TF_OperationGetNumAttrs(node), 4);
}

TEST_F(CGraphTest, RefinesShapesAndEvaluatesConstants) {
  const TF_Output x = Placeholder("x");
  const int64_t dims[] = {2, 3};
  TF_GraphSetTensorShape(graph_, x, dims, 2, status_);
  TF_GraphSetTensorShape(graph_, x, dims, 1, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "cannot have [2]");
  TF_Tensor* value = nullptr;
  EXPECT_EQ(TF_TryEvaluateConstant(graph_, Add("Neg", "negated", {x}), &value, status_), 0);
  const TF_Output sizes = Constant("sizes", MakeTensor<int32_t>(TF_INT32, {1}, {1000}));
  EXPECT_EQ(TF_TryEvaluateConstant(graph_, Add("Size", "size", {x}), &value, status_), 1);
  EXPECT_EQ(ValuesOf<int32_t>(Own(value)), std::vector{6});
  EXPECT_EQ(TF_TryEvaluateConstant(graph_, Add("Fill", "filled", {sizes, Constant("one", Int(1))}),
                                   &value, status_),
            1);
  EXPECT_EQ(ValuesOf<int32_t>(Own(value)), std::vector(1000, 1));
}

TEST_F(CGraphTest, ImportsAGraphOntoItself) {
  const TF_Output x = Placeholder("x"), square = Add("Square", "square", {x});
  const std::string bytes =
      Filled([&](TF_Buffer* buffer) { TF_GraphToGraphDef(graph_, buffer, status_); });
  const TF_Buffer def = {bytes.data(), bytes.size(), nullptr};
  TF_ImportGraphDefOptions* options = TF_NewImportGraphDefOptions();
  TF_ImportGraphDefOptionsSetPrefix(options, "again");
  TF_ImportGraphDefOptionsAddInputMapping(options, "x", 0, square);
  TF_ImportGraphDefOptionsAddInputMapping(options, "absent", 3, square);
  TF_ImportGraphDefOptionsAddControlDependency(options, x.oper);
  TF_ImportGraphDefOptionsAddReturnOutput(options, "square", 0);
  TF_Output fourth = {};
  TF_GraphImportGraphDefWithReturnOutputs(graph_, &def, options, &fourth, 1, status_);
  ASSERT_OK(Outcome());
  EXPECT_STREQ(TF_OperationName(fourth.oper), "again/square");
  EXPECT_EQ(TF_OperationNumControlInputs(fourth.oper), 1);
  EXPECT_EQ(Evaluate(x, 3, fourth), std::vector{81});

  TF_GraphImportGraphDef(graph_, &def, options, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "under the prefix 'again'");
  TF_ImportGraphDefOptionsSetUniquifyPrefix(options, 1);
  TF_ImportGraphDefResults* results =
      TF_GraphImportGraphDefWithResults(graph_, &def, options, status_);
  EXPECT_NE(Output("again_1/square").oper, nullptr);
  int count = 0, *indices = nullptr;
  const char** names = nullptr;
  TF_ImportGraphDefResultsMissingUnusedInputMappings(results, &count, &names, &indices);
  EXPECT_EQ(std::tuple(count, std::string(names[0]), indices[0]), std::tuple(1, "absent", 3));
  TF_DeleteImportGraphDefResults(results);

  TF_ImportGraphDefOptionsSetPrefix(options, "");
  TF_ImportGraphDefOptionsSetUniquifyNames(options, 1);
  TF_GraphImportGraphDef(graph_, &def, options, status_);
  EXPECT_NE(Output("square_1").oper, nullptr);
  TF_ImportGraphDefOptionsAddReturnOutput(options, "square", 1);
  TF_GraphImportGraphDef(graph_, &def, options, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "no tensor 'square:1'");
  EXPECT_EQ(Output("square_2").oper, nullptr);
  TF_DeleteImportGraphDefOptions(options);
}

TEST_F(CGraphTest, CallsAFunctionThatWentThroughItsBytes) {
  TF_Graph* body = TF_NewGraph();
  const TF_Output input = Placeholder("input", body),
                  output = Add("Neg", "output", {input}, nullptr, body);
  const char* const name = "negated";
  TF_Function* made = TF_GraphToFunction(body, "negate", 0, -1, nullptr, 1, &input, 1, &output,
                                         &name, nullptr, "", status_);
  TF_DeleteGraph(body);
  const std::string bytes =
      Filled([&](TF_Buffer* buffer) { TF_FunctionToFunctionDef(made, buffer, status_); });
  TF_DeleteFunction(made);
  TF_Function* function = TF_FunctionImportFunctionDef(bytes.data(), bytes.size(), status_);
  TF_GraphCopyFunction(graph_, function, nullptr, status_);
  TF_DeleteFunction(function);
  EXPECT_EQ(TF_GraphNumFunctions(graph_), 1);
  const TF_Output x = Placeholder("x"), call = Add("negate", "call", {x});
  EXPECT_EQ(TF_OperationOutputListLength(call.oper, name, status_), 1);
  EXPECT_EQ(Evaluate(x, 4, call), std::vector{-4});
}

TEST_F(CGraphTest, BuildsALoop) {
  TF_Output inputs[] = {Constant("one", Int(1)), Placeholder("limit")}, outputs[2];
  TF_WhileParams unfinished = TF_NewWhile(graph_, inputs, 2, status_);
  TF_FinishWhile(&unfinished, status_, outputs);
  EXPECT_ERROR(Outcome(), InvalidArgument, "must all be set");

  TF_WhileParams loop = TF_NewWhile(graph_, inputs, 2, status_);
  loop.name = "doubling";
  loop.cond_output =
      Add("Less", "less", {loop.cond_inputs[0], loop.cond_inputs[1]}, nullptr, loop.cond_graph);
  loop.body_outputs[0] =
      Add("Mul", "twice", {loop.body_inputs[0], Constant("two", Int(2), loop.body_graph)}, nullptr,
          loop.body_graph);
  loop.body_outputs[1] = loop.body_inputs[1];
  TF_FinishWhile(&loop, status_, outputs);
  ASSERT_OK(Outcome());
  EXPECT_EQ(Evaluate(inputs[1], 100, outputs[0]), std::vector{128});
}

TEST_F(CGraphTest, NestedLoopsGoIntoAFunctionThatStandsAlone) {
  // Each loop runs `body` on its first variable while that is below its second.
  const auto add_loop = [&](TF_Graph* graph, std::array<TF_Output, 2> inputs, const auto& body) {
    TF_WhileParams loop = TF_NewWhile(graph, inputs.data(), 2, status_);
    loop.name = "loop";
    loop.cond_output =
        Add("Less", "less", {loop.cond_inputs[0], loop.cond_inputs[1]}, nullptr, loop.cond_graph);
    loop.body_outputs[0] = body(loop.body_graph, loop.body_inputs[0]);
    loop.body_outputs[1] = loop.body_inputs[1];
    TF_FinishWhile(&loop, status_, inputs.data());
    return inputs[0];
  };
  TF_Graph* source = TF_NewGraph();
  const TF_Output limit = Placeholder("limit", source);
  const TF_Output result =
      add_loop(source, {Constant("one", Int(1), source), limit}, [&](TF_Graph* outer, TF_Output x) {
        const TF_Output twice = Add("AddV2", "twice", {x, x}, nullptr, outer);
        return add_loop(outer, {x, twice}, [&](TF_Graph* inner, TF_Output y) {
          return Add("AddV2", "sum", {y, Constant("three", Int(3), inner)}, nullptr, inner);
        });
      });
  ASSERT_OK(Outcome());
  TF_Function* made = TF_GraphToFunction(source, "grow", 0, -1, nullptr, 1, &limit, 1, &result,
                                         nullptr, nullptr, nullptr, status_);
  ASSERT_OK(Outcome());
  const std::string bytes =
      Filled([&](TF_Buffer* buffer) { TF_FunctionToFunctionDef(made, buffer, status_); });
  TF_DeleteFunction(made);
  TF_DeleteGraph(source);

  TF_Function* read = TF_FunctionImportFunctionDef(bytes.data(), bytes.size(), status_);
  TF_GraphCopyFunction(graph_, read, nullptr, status_);
  TF_DeleteFunction(read);
  const TF_Output x = Placeholder("x"), y = Add("grow", "y", {x});
  EXPECT_EQ(Evaluate(x, 11, y), std::vector{22});  // By way of 4 and 10.
  TF_GraphRemoveFunction(graph_, "grow", status_);
  EXPECT_EQ(TF_GraphNumFunctions(graph_), 0);
  Evaluate(x, 11, y);
  EXPECT_ERROR(Outcome(), Unimplemented, "grow");
}

TEST_F(CGraphTest, DescribesItsOps) {
  EXPECT_CONTAINS(
      Filled([&](TF_Buffer* buffer) { TF_GraphGetOpDef(graph_, "MatMul", buffer, status_); }),
      "transpose_a");
  // The dtypes are float32, float64, bfloat16 and float16.
  const std::string floats = "\n\6\x32\4\1\2\16\23";
  EXPECT_CONTAINS(
      Filled([&](TF_Buffer* buffer) { TF_GraphGetOpDef(graph_, "Erf", buffer, status_); }),
      "type\x3a\b" + floats);
  TF_Buffer* kernels = TF_GetRegisteredKernelsForOp("Erf", status_);
  EXPECT_EQ(std::string(static_cast<const char*>(kernels->data), kernels->length),
            "\n\31\n\3Erf\22\3CPU\32\r\n\1T\22\b" + floats);
  TF_GraphVersions(graph_, kernels, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "must be an empty one");
  TF_DeleteBuffer(kernels);
}

}  // namespace

}  // namespace runnel
