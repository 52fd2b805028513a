#include "api/engine/settings.h"

#include <cstdlib>

#include "testing/expect.h"

namespace runnel {
namespace {

class SettingsTest : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name :
         {"RUNNEL_THREADS", "RUNNEL_DETERMINISTIC", "TF_NUM_INTRAOP_THREADS",
          "TF_DETERMINISTIC_OPS", "TF_CUDNN_DETERMINISTIC", "RUNNEL_DEVICE", "RUNNEL_PRECISION"})
      unsetenv(name);
  }
};

TEST_F(SettingsTest, TakesTensorFlowsThreadsUnlessRunnelsAreSet) {
  setenv("TF_NUM_INTRAOP_THREADS", "3", 1);
  EXPECT_EQ(MakeSessionOptions({})->threads, 3);
  setenv("RUNNEL_THREADS", "5", 1);
  EXPECT_EQ(MakeSessionOptions({})->threads, 5);
  EXPECT_EQ(MakeSessionOptions({.threads = 7})->threads, 7);
}

TEST_F(SettingsTest, IgnoresAThreadCountThatTensorFlowIgnores) {
  for (const char* text : {"many", "-1", "0"}) {
    setenv("TF_NUM_INTRAOP_THREADS", text, 1);
    EXPECT_EQ(MakeSessionOptions({})->threads, 0) << text;
  }
}

TEST_F(SettingsTest, TakesTensorFlowsDeterminismUnlessRunnelsIsSet) {
  EXPECT_FALSE(MakeSessionOptions({})->is_deterministic);
  for (const char* name : {"TF_DETERMINISTIC_OPS", "TF_CUDNN_DETERMINISTIC"}) {
    SetUp();
    setenv(name, "true", 1);
    EXPECT_TRUE(MakeSessionOptions({})->is_deterministic);
    EXPECT_FALSE(MakeSessionOptions({.deterministic = false})->is_deterministic);
    setenv(name, "maybe", 1);
    EXPECT_ERROR(MakeSessionOptions({}), InvalidArgument, name);
    setenv("RUNNEL_DETERMINISTIC", "0", 1);
    EXPECT_FALSE(MakeSessionOptions({})->is_deterministic);
  }
}

TEST_F(SettingsTest, IsExactUnlessTheUserChoosesAnotherPrecision) {
  EXPECT_EQ(*ChoosePrecision({}), Precision::kExact);
  const Device* exact = MakeSessionOptions({})->device;
  setenv("RUNNEL_PRECISION", "int8", 1);
  EXPECT_EQ(*ChoosePrecision({}), Precision::kInt8);
  EXPECT_NE(MakeSessionOptions({})->device, exact);
  EXPECT_EQ(MakeSessionOptions({.precision = "exact"})->device, exact);
  setenv("RUNNEL_PRECISION", "int4", 1);
  EXPECT_ERROR(MakeSessionOptions({}), InvalidArgument, "must be exact, bfloat16 or int8");
}

TEST_F(SettingsTest, AHostThatForbidsTheGpuOverridesTheEnvironment) {
  setenv("RUNNEL_DEVICE", "gpu", 1);
  const absl::StatusOr<SessionOptions> options = MakeSessionOptions({.allows_gpu = false});
  ASSERT_OK(options.status());
  EXPECT_EQ(options->device->accelerator, nullptr);
  EXPECT_EQ(options->find_gpu, nullptr);
}

}  // namespace
}  // namespace runnel
