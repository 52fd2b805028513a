#include "examples/compiled_smoother.h"
#include "gtest/gtest.h"

namespace {

TEST(CompiledSmootherTest, RunsEachOfItsShapes) {
  examples::Smoother smoother;
  const float series[] = {8, 0, 4, 5};
  std::array<float, 4> averages = {};
  for (const int64_t length : {4, 3, 4}) {
    averages = {};
    ASSERT_TRUE(smoother.Run({{series, {length}}}, {{averages.data(), averages.size()}}).ok());
    EXPECT_EQ(averages, (std::array<float, 4>{4, 2, 3, length == 4 ? 4.0F : 0}));
  }
  EXPECT_EQ(examples::Smoother::kShapes[1].outputs.averages[0], 4);
}

TEST(CompiledSmootherTest, RefusesOtherShapesAndTooLittleRoom) {
  examples::Smoother smoother;
  float series[3] = {}, averages[3];
  EXPECT_EQ(smoother.Run({{series, {2}}}, {{averages, 3}}).code,
            runnel::aot::Code::kInvalidArgument);
  EXPECT_STREQ(smoother.Run({{series, {3}}}, {{averages, 2}}).key, "averages");
  EXPECT_STREQ(smoother.Run({{nullptr, {3}}}, {{averages, 3}}).key, "series");
}

}  // namespace
