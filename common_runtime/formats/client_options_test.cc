#include "common_runtime/formats/client_options.h"

#include "framework/proto/config.pb.h"
#include "testing/expect.h"

namespace runnel {
namespace {

absl::StatusOr<ClientOptions> Parse(const proto::SessionConfig& config) {
  return ParseConfigProto(config.SerializeAsString());
}

TEST(ClientOptionsTest, OnlyACountOfZeroGpusForbidsThem) {
  proto::SessionConfig config;
  EXPECT_TRUE(Parse(config)->allows_gpu);
  proto::SessionConfig::DeviceCount& count = *config.add_device_count();
  count.set_key("CPU");
  EXPECT_TRUE(Parse(config)->allows_gpu);
  count.set_key("GPU");
  EXPECT_FALSE(Parse(config)->allows_gpu);
  count.set_value(2);
  EXPECT_TRUE(Parse(config)->allows_gpu);
}

TEST(ClientOptionsTest, TakesTheFirstVisibleGpu) {
  proto::SessionConfig config;
  config.mutable_gpu_options()->set_visible_device_list("3, 1");
  EXPECT_EQ(Parse(config)->gpu_ordinal, 3);
  for (const char* list : {"first", "-1"}) {
    config.mutable_gpu_options()->set_visible_device_list(list);
    EXPECT_ERROR(Parse(config), InvalidArgument, "visible_device_list");
  }
}

TEST(ClientOptionsTest, TakesTheMemoryFraction) {
  proto::SessionConfig config;
  config.mutable_gpu_options()->set_per_process_gpu_memory_fraction(0.25);
  EXPECT_EQ(Parse(config)->gpu_memory_fraction, 0.25);
  config.mutable_gpu_options()->set_per_process_gpu_memory_fraction(-1);
  EXPECT_ERROR(Parse(config), InvalidArgument, "per_process_gpu_memory_fraction");
}

}  // namespace
}  // namespace runnel
