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

}  // namespace

}  // namespace runnel
