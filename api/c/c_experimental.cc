// The helpers of c_api_experimental.h for hosts that have no Protobuf.

#include <algorithm>
#include <limits>
#include <string>

#include "api/c/c_status.h"
#include "common_runtime/formats/client_options.h"
#include "tensorflow/c/c_api_experimental.h"

TF_Buffer* TF_CreateConfig(unsigned char enable_xla, unsigned char allow_gpu_growth,
                           unsigned int cpu_devices) {
  return runnel::OrNull<TF_Buffer>([&] {
    const int devices =
        static_cast<int>(std::min<unsigned>(cpu_devices, std::numeric_limits<int>::max()));
    const std::string bytes =
        runnel::MakeConfigProto(enable_xla != 0, allow_gpu_growth != 0, devices);
    return TF_NewBufferFromString(bytes.data(), bytes.size());
  });
}

TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace) {
  return runnel::OrNull<TF_Buffer>([&] {
    const std::string bytes = runnel::MakeRunOptions(enable_full_trace != 0);
    return TF_NewBufferFromString(bytes.data(), bytes.size());
  });
}

void TF_EnableXLACompilation(TF_SessionOptions* /*options*/, unsigned char /*enable*/) {}

void TF_InitMain(const char* /*usage*/, int* /*argc*/, char*** /*argv*/) {}
