#include "testing/expect.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {

namespace {

std::string Format(const std::string& tensor, const std::string& attrs = "") {
  const auto results =
      TestModel("x = Const " + tensor + "\ny = StringFormat(x) " + attrs + "\nreturn y").Run();
  return results.ok() ? results->front().scalar<std::string>() : results.status().ToString();
}

TEST(FormatKernelTest, NestsAndAbridges) {
  EXPECT_EQ(Format("int32[2,1,2]{1,2,3,4}"), "[[[1 2]]\n\n [[3 4]]]");
  EXPECT_EQ(Format("int32[3,3]{1,2,3,4,5,6,7,8,9}", "summarize=1"),
            "[[1 ... 3]\n ...\n [7 ... 9]]");
  EXPECT_EQ(Format("int32[7]{0}", "summarize=-1"), "[0 0 0 0 0 0 0]");
  EXPECT_EQ(Format("int32[2,0]{}"), "[\n ...]");
}

TEST(FormatKernelTest, GivesAFloatTheDigitsThatItNeeds) {
  EXPECT_EQ(Format("float32[2]{0.1,0.33333334}"), "[0.1 0.333333343]");
}

TEST(FormatKernelTest, WantsAPlaceholderForEachInput) {
  EXPECT_EQ(Format("int32[]{1}", "template=x%sy"), "x1y");
  EXPECT_ERROR(Format("int32[]{1}", "template=x"), InvalidArgument, "0 placeholders, for 1 inputs");
}

}  // namespace

}  // namespace runnel
