// Sets the executor against TensorFlow's recorded answers. //compiler/jit:each_op_test does the
// same for compiled code.

#include "testing/op_cases.h"

#include "gtest/gtest.h"

namespace runnel {
namespace {

using enum OpCase::Feeding;

using OpCasesTest = ::testing::TestWithParam<std::string>;

TEST_P(OpCasesTest, KernelsGiveTensorFlowsAnswers) {
  const std::vector<OpCase> cases = ReadOpCases(GetParam());
  ASSERT_FALSE(cases.empty());
  for (const OpCase& recorded : cases)
    EXPECT_EQ(recorded.Check(kAllOfUnknownShape, {.optimize = false}), "") << recorded.Describe();
}

TEST_P(OpCasesTest, PassesKeepThem) {
  for (const OpCase& recorded : ReadOpCases(GetParam())) {
    EXPECT_EQ(recorded.Check(kNone, {}), "") << recorded.Describe();
    EXPECT_EQ(recorded.Check(kFirst, {}), "") << recorded.Describe();
  }
}

INSTANTIATE_TEST_SUITE_P(, OpCasesTest, ::testing::ValuesIn(OpCaseFamilies()),
                         [](const auto& info) { return info.param; });

TEST(OpCaseTest, TellsEachKindOfWrongAnswer) {
  const auto agrees = [](const std::string& operand, const std::string& result,
                         const std::string& error = "") {
    OpCase recorded;
    recorded.graph = "a = Identity(" + operand + ")\nreturn a";
    recorded.results = {result};
    recorded.error = error;
    return recorded.Check(kAllOfUnknownShape, {}).empty();
  };
  EXPECT_TRUE(agrees("float32[2]{1,2}", "float32[2]{1,2.00001}"));
  EXPECT_TRUE(agrees("float32[2]{1,2}", "float32[2]"));
  EXPECT_FALSE(agrees("float32[2]{1,2}", "float32[2]{1,2.001}"));
  EXPECT_FALSE(agrees("float32[2]{1,2}", "float32[1,2]"));
  EXPECT_FALSE(agrees("float32[]{1}", "float16[]{1}"));
  EXPECT_FALSE(agrees("float32[]{nan}", "float32[]{1}"));
  EXPECT_FALSE(agrees("float16[]{1}", "float16[]{1.01}"));
  EXPECT_FALSE(agrees("complex64[]{1:2}", "complex64[]{1:-2}"));
  EXPECT_FALSE(agrees("int64[]{9007199254740992}", "int64[]{9007199254740993}"));
  EXPECT_TRUE(agrees(R"(string[]{'\141'})", "string[]{a}"));
  EXPECT_FALSE(agrees(R"(string[]{'a\0'})", "string[]{a}"));
  EXPECT_FALSE(agrees("float32[]{1}", "float32[]{1}", "INVALID_ARGUMENT"));
}

}  // namespace
}  // namespace runnel
