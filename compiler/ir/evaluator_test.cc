#include "compiler/ir/evaluator.h"

#include "compiler/ir/parser.h"
#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel::ir {
namespace {

std::string Call(std::string_view text, const std::vector<std::string>& inputs) {
  const Module module = Parse(text).value();
  std::vector<Tensor> arguments;
  for (const std::string& input : inputs) arguments.push_back(ParseTensor(input));
  const absl::StatusOr<std::vector<Tensor>> results = Evaluate(module, module.symbols, arguments);
  return results.ok() ? PrintTensor(results->front()) : results.status().ToString();
}

TEST(EvaluatorTest, MultipliesAndReduces) {
  EXPECT_EQ(Call(R"(
    symbols 3
    x = i32[s0,2] parameter
    t = i32[2,s0] view(x) strides=[1,2]
    p = i32[2,2] dot(t, x)
    y = i32[2] reduce(p) by=max
    yield y)",
                 {"int32[3,2]{1,2,3,4,5,6}"}),
            "int32[2]{44 56}");
}

TEST(EvaluatorTest, ScattersInOrderAndWithinBounds) {
  const std::string text = R"(
    x = i32[3] parameter
    i = i32[3] parameter
    y = i32[3] update(x, x, i) strides=[0] scales=[1] by=add
    yield y)";
  EXPECT_EQ(Call(text, {"int32[3]{1,10,100}", "int32[3]{2,0,2}"}), "int32[3]{11 10 201}");
  EXPECT_ERROR(Call(text, {"int32[3]{1,10,100}", "int32[3]{2,3,2}"}), Internal, "position 3");
}

TEST(EvaluatorTest, LoopsUntilACheckFails) {
  const std::string text = R"(
    n = i32[] parameter
    two = i32[] constant {2}
    most = i32[] constant {100}
    y = i32[] while(two) {
      a = i32[] parameter
      more = bool[] less(a, n)
      yield more
    } {
      b = i32[] parameter
      fits = bool[] less(b, most)
      check(fits) "too large"
      square = i32[] mul(b, b)
      yield square
    }
    yield y)";
  EXPECT_EQ(Call(text, {"int32[]{17}"}), "int32[]{256}");
  EXPECT_ERROR(Call(text, {"int32[]{300}"}), InvalidArgument, "too large");
}

}  // namespace
}  // namespace runnel::ir
