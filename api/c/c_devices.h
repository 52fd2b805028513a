#ifndef RUNNEL_API_C_C_DEVICES_H_
#define RUNNEL_API_C_C_DEVICES_H_

#include "common_runtime/session.h"
#include "tensorflow/c/c_api.h"

// The CPU comes first.
struct TF_DeviceList {
  explicit TF_DeviceList(const runnel::SessionOptions& options)
      : count(options.device->accelerator != nullptr ||
                      (options.find_gpu != nullptr && options.find_gpu() != nullptr)
                  ? 2
                  : 1) {}

  int count;
};

namespace runnel {

inline constexpr char kCpuName[] = "/job:localhost/replica:0/task:0/device:CPU:0";
inline constexpr char kGpuName[] = "/job:localhost/replica:0/task:0/device:GPU:0";

}  // namespace runnel

#endif  // RUNNEL_API_C_C_DEVICES_H_
