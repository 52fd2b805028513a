#ifndef RUNNEL_API_C_C_DEVICES_H_
#define RUNNEL_API_C_C_DEVICES_H_

#include <string>
#include <vector>

#include "common_runtime/session/session.h"
#include "tensorflow/c/c_api.h"

// The CPU comes first, as `cpus` devices.
struct TF_DeviceList {
  struct Entry {
    std::string name, type;
  };

  explicit TF_DeviceList(const runnel::SessionOptions& options, int cpus = 1);

  std::vector<Entry> devices;
};

namespace runnel {

inline constexpr char kAddressSpace[] = "/job:localhost/replica:0/task:0";
inline constexpr char kCpuName[] = "/job:localhost/replica:0/task:0/device:CPU:0";
inline constexpr char kGpuName[] = "/job:localhost/replica:0/task:0/device:GPU:0";

}  // namespace runnel

#endif  // RUNNEL_API_C_C_DEVICES_H_
