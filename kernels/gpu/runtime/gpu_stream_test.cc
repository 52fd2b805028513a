#include "kernels/gpu/runtime/gpu_stream.h"

#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "kernels/gpu/simulator/simulated_platform.h"

namespace runnel::gpu {
namespace {

class GpuStreamTest : public ::testing::Test {
 protected:
  static constexpr int64_t kCapacity = 64 << 20;

  SimulatedPlatform platform_{{.memory_bytes = kCapacity}};
  GpuStream stream_{platform_.OpenQueue().value(),
                    std::make_shared<DeviceMemory>(platform_.lasting_memory(), kCapacity, nullptr)};
};

TEST_F(GpuStreamTest, HostFaultsOnDeviceMemory) {
  Tensor tensor = stream_.Allocate(DataType::kInt32, {1}).value();
  EXPECT_FALSE(tensor.host_accessible());
  EXPECT_DEATH(*tensor.data<volatile int32_t>() = 1, "");
}

TEST_F(GpuStreamTest, WorkWaitsAndSeesTheSourceAsItWas) {
  std::vector<int32_t> values(100), back(100);
  std::iota(values.begin(), values.end(), 0);
  Tensor tensor = stream_.Allocate(DataType::kInt32, {100}).value();
  ASSERT_TRUE(stream_.CopyToDevice(values.data(), tensor.data(), tensor.byte_size()).ok());
  values[7] = -1;
  EXPECT_EQ(platform_.counters().to_device, 0);
  ASSERT_TRUE(stream_.CopyToHost({{{tensor.data(), back.data(), tensor.byte_size()}}}).ok());
  EXPECT_EQ(back[7], 7);
}

TEST_F(GpuStreamTest, IdleMemoryMakesRoomAndTooMuchIsRefused) {
  EXPECT_TRUE(stream_.Allocate(DataType::kUint8, {kCapacity / 2}).ok());
  EXPECT_EQ(platform_.memory().bytes_in_use(), kCapacity / 2);
  EXPECT_TRUE(
      absl::IsResourceExhausted(stream_.Allocate(DataType::kUint8, {2 * kCapacity}).status()));
  EXPECT_EQ(platform_.memory().bytes_in_use(), 0);
}

TEST_F(GpuStreamTest, MemoryThatARunLeavesUnusedIsFreed) {
  EXPECT_TRUE(stream_.Allocate(DataType::kUint8, {4096}).ok());
  EXPECT_TRUE(stream_.EndRun().ok());
  EXPECT_EQ(platform_.memory().bytes_in_use(), 4096);
  EXPECT_TRUE(stream_.EndRun().ok());
  EXPECT_EQ(platform_.memory().bytes_in_use(), 0);
}

TEST_F(GpuStreamTest, FirstOfManyChecksIsReported) {
  const std::string good = "good", bad = "bad", later = "later";
  Tensor index = stream_.Allocate(DataType::kInt64, {}).value();
  const int64_t five = 5;
  ASSERT_TRUE(stream_.CopyToDevice(&five, index.data(), sizeof(five)).ok());
  for (int i = 0; i < 40'010; ++i) {
    const int64_t limit = i < 40'000 ? 6 : 5;
    stream_.set_node(i < 40'000 ? &good : i == 40'000 ? &bad : &later);
    stream_.Launch(1, CheckTuples{{{index.data(), 8},
                                   1,
                                   {limit},
                                   Tuples::kRejectsAll,
                                   stream_.AddCheck({.bounds = {limit}}).value()}});
  }
  EXPECT_EQ(stream_.EndRun(), absl::InvalidArgumentError("bad: indices[0] = 5 is not in [0, 5)"));
  EXPECT_TRUE(stream_.AddCheck({}).ok());
  EXPECT_EQ(stream_.EndRun(), absl::OkStatus());
}

}  // namespace

}  // namespace runnel::gpu
