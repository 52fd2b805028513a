#include "kernels/gpu/cuda/cuda_platform.h"

#include <memory>
#include <random>

#include "gtest/gtest.h"
#include "kernels/gpu/gpu_accelerator.h"
#include "testing/test_model.h"

namespace runnel::gpu {
namespace {

TEST(CudaPlatformTest, AGpuWithoutMemoryPoolsRunsAModel) {
  constexpr char kGraph[] =
      "x = Arg float32[?,64]\np = MatMul(x, x) transpose_b=true\ny = Tanh(p)\nreturn y";
  const std::unique_ptr<Accelerator> accelerator =
      MakeAccelerator(OpenCudaPlatform({.may_use_memory_pools = false}).value());
  Device device = TestDevice();
  device.accelerator = accelerator.get();
  TestModel cpu(kGraph), gpu(kGraph, {.device = &device});
  std::mt19937 random(1);
  for (const int64_t rows : {8, 8, 8, 200, 8}) {
    const Tensor x = RandomTensor(DataType::kFloat32, {rows, 64}, random);
    EXPECT_EQ(Difference(gpu.Run({x}), cpu.Run({x}), 1e-3), "");
  }
}

}  // namespace
}  // namespace runnel::gpu
