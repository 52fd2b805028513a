#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "testing/shell.h"

namespace runnel {

namespace {

TEST(ExamplesTest, TheCommandSmoothsASeries) {
  EXPECT_EQ(RunShell("tools/runnel run examples/smoother --input 'series=[8,0,4]' --json", ".").out,
            "{\"averages\": [4, 2, 3]}\n");
}

TEST(ExamplesTest, TheProgramsSmoothASeries) {
  EXPECT_EQ(RunShell("examples/smooth_c", ".").out, "4\n2\n3\n");
  EXPECT_EQ(RunShell("examples/smooth", ".").out, "4\n2\n3\n");
}

TEST(ExamplesTest, TheManualsLinesRunAJaxFunction) {
  EXPECT_EQ(RunShell("./force_c", "examples").out, "-4 -32 -108\n");
}

TEST(ExamplesTest, TheCommandSeesInsideAModule) {
  const auto output_of = [](const std::string& command) {
    return RunShell("tools/runnel " + command, ".").out;
  };
  EXPECT_THAT(output_of("inspect examples/force"),
              ::testing::HasSubstr("stablehlo.custom_call@shape_assertion 1"));
  EXPECT_THAT(output_of("check examples/force"),
              ::testing::HasSubstr("signature serving_default: ok"));
  for (const std::string command : {"explain", "profile --jit off --warm-up 0"})
    EXPECT_THAT(output_of(command + " examples/force --input 'args_tf_0=[1]'"),
                ::testing::HasSubstr("mul/Mul"));
}

}  // namespace

}  // namespace runnel
