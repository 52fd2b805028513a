#include "api/c/c_devices.h"

#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "api/c/c_status.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

template <typename T>
T Describe(const TF_DeviceList* list, int index, TF_Status* status,
           absl::FunctionRef<T(const TF_DeviceList::Entry&)> describe) {
  return Report<T>(status, T{}, [&]() -> absl::StatusOr<T> {
    if (index < 0 || index >= TF_DeviceListCount(list))
      return InvalidArgument("there is no device %d in the list", index);
    return describe(list->devices[index]);
  });
}

}  // namespace
}  // namespace runnel

TF_DeviceList::TF_DeviceList(const runnel::SessionOptions& options, int cpus) {
  for (int i = 0; i < cpus; ++i)
    devices.push_back({absl::StrCat(runnel::kAddressSpace, "/device:CPU:", i), "CPU"});
  if (options.device->accelerator != nullptr ||
      (options.find_gpu != nullptr && options.find_gpu() != nullptr))
    devices.push_back({runnel::kGpuName, "GPU"});
}

void TF_DeleteDeviceList(TF_DeviceList* devices) { delete devices; }

int TF_DeviceListCount(const TF_DeviceList* devices) {
  return devices == nullptr ? 0 : static_cast<int>(devices->devices.size());
}

const char* TF_DeviceListName(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<const char*>(devices, index, status,
                                       [](const auto& device) { return device.name.c_str(); });
}

const char* TF_DeviceListType(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<const char*>(devices, index, status,
                                       [](const auto& device) { return device.type.c_str(); });
}

int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<int64_t>(devices, index, status, [](const auto& device) {
    return device.type == "CPU" ? sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) : 0;
  });
}

uint64_t TF_DeviceListIncarnation(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<uint64_t>(devices, index, status,
                                    [&](const auto& /*device*/) { return index + 1; });
}
