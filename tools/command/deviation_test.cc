#include "tools/command/deviation.h"

#include "gtest/gtest.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

std::string Between(std::string_view got, std::string_view exact) {
  return Deviation::Of(ParseTensor(got), ParseTensor(exact)).ToString();
}

TEST(DeviationTest, IsOfTheNormForFloatsAndOfTheElementsForTokens) {
  EXPECT_EQ(Between("float32[3]{3,4.5,inf}", "float32[3]{3,4,inf}"), "10% of its norm");
  EXPECT_EQ(Between("bfloat16[1]{0}", "bfloat16[1]{0}"), "0% of its norm");
  EXPECT_EQ(Between("int32[4]{1,2,3,9}", "int32[4]{1,2,3,4}"), "25% of its elements");
}

TEST(DeviationTest, IsWholeIfShapesOrWhatIsFiniteDiffer) {
  EXPECT_EQ(Between("int32[1]{1}", "int32[2]{1,2}"), "100% of its elements");
  EXPECT_EQ(Between("float32[2]{1,nan}", "float32[2]{1,2}"), "100% of its norm");
}

}  // namespace
}  // namespace runnel
