#include <vector>

#include "api/c/c_api_fixture.h"

namespace runnel {
namespace {

class CGradientsTest : public CApiTest {
 protected:
  TF_Output Gradient(TF_Output y, TF_Output x, const char* prefix = nullptr,
                     TF_Output* dy = nullptr) {
    TF_Output gradient = {};
    TF_AddGradientsWithPrefix(graph_, prefix, &y, 1, &x, 1, dy, status_, &gradient);
    return gradient;
  }

  std::vector<float> At(float x, TF_Output fetch) {
    return ValuesOf<float>(Run(Output("x"), MakeTensor<float>(TF_FLOAT, {}, {x}), fetch));
  }

  TF_Function* FunctionOf(const char* name, const std::vector<TF_Output>& inputs,
                          TF_Output output) {
    return TF_GraphToFunction(graph_, name, 0, 1, &output.oper, static_cast<int>(inputs.size()),
                              inputs.data(), 1, &output, nullptr, nullptr, nullptr, status_);
  }
};

TEST_F(CGradientsTest, EachCallHasAScopeOfItsOwn) {
  Open(R"(x = Arg float32
          square = Square(x)
          y = Mul(square, x)
          return y)");
  TF_Output x = Output("x");
  const TF_Output first = Gradient(Output("y"), x), second = Gradient(first, x);
  const TF_Output weighted = Gradient(Output("y"), x, "mine", &x);
  ASSERT_OK(Outcome());
  EXPECT_EQ(At(2, first), std::vector{12.0F});
  EXPECT_EQ(At(3, second), std::vector{18.0F});
  EXPECT_EQ(At(2, weighted), std::vector{24.0F});
  EXPECT_CONTAINS(TF_OperationName(first.oper), "gradients/");
  EXPECT_CONTAINS(TF_OperationName(second.oper), "gradients_1/");
  Gradient(Output("y"), x, "mine");
  EXPECT_ERROR(Outcome(), InvalidArgument, "'mine' is empty or in use");
}

TEST_F(CGradientsTest, SaysWhyThereIsNoGradient) {
  Open(R"(x = Arg float32
          other = Arg float32
          stopped = StopGradient(x)
          axis = Const int32[]{0}
          best = ArgMax(x, axis)
          return stopped, best)");
  EXPECT_EQ(Gradient(Output("stopped"), Output("x")).oper, nullptr);
  EXPECT_OK(Outcome());
  Gradient(Output("best"), Output("x"));
  EXPECT_ERROR(Outcome(), NotFound, "node 'best' (ArgMax)");
  Gradient(Output("stopped"), Output("other"));
  EXPECT_ERROR(Outcome(), InvalidArgument, "no y depends on it");
}

TEST_F(CGradientsTest, AFunctionsOwnGradientWinsAndIsExported) {
  Open(R"(x = Arg float32
          dy = Arg float32
          square = Square(x)
          sum = AddV2(x, dy)
          return square, sum)");
  TF_Function* f = FunctionOf("f", {Output("x")}, Output("square"));
  TF_Function* g = FunctionOf("g", {Output("x"), Output("dy")}, Output("sum"));
  TF_GraphCopyFunction(graph_, f, nullptr, status_);
  const TF_Output y = Add("f", "y", {Output("x")});
  EXPECT_EQ(At(5, Gradient(y, Output("x"))), std::vector{10.0F});
  TF_GraphCopyFunction(graph_, f, g, status_);
  ASSERT_OK(Outcome());
  TF_GraphCopyFunction(graph_, f, f, status_);
  EXPECT_ERROR(Outcome(), InvalidArgument, "has the gradient 'g' already");
  TF_DeleteFunction(f);
  TF_DeleteFunction(g);

  const std::string bytes =
      Filled([&](TF_Buffer* buffer) { TF_GraphToGraphDef(graph_, buffer, status_); });
  EXPECT_CONTAINS(bytes, "\x12\x06\n\1f\x12\1g");
  TF_DeleteSession(session_, status_);
  TF_DeleteGraph(std::exchange(graph_, TF_NewGraph()));
  ImportBytes(bytes);
  session_ = TF_NewSession(graph_, options_, status_);
  EXPECT_EQ(At(5, Gradient(Output("y"), Output("x"))), std::vector{6.0F});
}

TEST_F(CGradientsTest, GoesThroughALoopOfTheClients) {
  Open(R"(x = Arg float32
          limit = Const float32[]{100}
          return x, limit)");
  TF_Output state[] = {Output("x"), Output("limit")};
  TF_WhileParams loop = TF_NewWhile(graph_, state, 2, status_);
  loop.name = "squaring";
  loop.cond_output =
      Add("Less", "less", {loop.cond_inputs[0], loop.cond_inputs[1]}, nullptr, loop.cond_graph);
  loop.body_outputs[0] = Add("Square", "square", {loop.body_inputs[0]}, nullptr, loop.body_graph);
  loop.body_outputs[1] = loop.body_inputs[1];
  TF_FinishWhile(&loop, status_, state);
  // From 2, the loop gives the eighth power.
  EXPECT_EQ(At(2, Gradient(state[0], Output("x"))), std::vector{1024.0F});

  const TF_Output inputs[] = {Output("x"), Output("limit")};
  TF_Function* f = TF_GraphToFunction(graph_, "f", 0, 1, &state[0].oper, 2, inputs, 1, state,
                                      nullptr, nullptr, nullptr, status_);
  TF_GraphCopyFunction(graph_, f, nullptr, status_);
  TF_DeleteFunction(f);
  EXPECT_EQ(At(2, Gradient(Add("f", "call", {inputs[0], inputs[1]}), inputs[0])),
            std::vector{1024.0F});
}

}  // namespace
}  // namespace runnel
