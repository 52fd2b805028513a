#include "api/c/c_devices.h"

#include <unistd.h>

#include "api/c/c_status.h"
#include "framework/errors.h"

namespace runnel {

namespace {

template <typename T>
T Describe(const TF_DeviceList* devices, int index, TF_Status* status, T cpu, T gpu) {
  return Report<T>(status, T{}, [&]() -> absl::StatusOr<T> {
    if (index < 0 || index >= TF_DeviceListCount(devices))
      return InvalidArgument("there is no device %d in the list", index);
    return index == 0 ? cpu : gpu;
  });
}

}  // namespace

}  // namespace runnel

void TF_DeleteDeviceList(TF_DeviceList* devices) { delete devices; }

int TF_DeviceListCount(const TF_DeviceList* devices) {
  return devices == nullptr ? 0 : devices->count;
}

const char* TF_DeviceListName(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<const char*>(devices, index, status, runnel::kCpuName, runnel::kGpuName);
}

const char* TF_DeviceListType(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<const char*>(devices, index, status, "CPU", "GPU");
}

int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<int64_t>(devices, index, status,
                                   sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), 0);
}

uint64_t TF_DeviceListIncarnation(const TF_DeviceList* devices, int index, TF_Status* status) {
  return runnel::Describe<uint64_t>(devices, index, status, 1, 2);
}
