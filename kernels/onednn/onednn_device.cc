#include "kernels/onednn/onednn_device.h"

#include "kernels/cpu/cpu_device.h"

namespace runnel {

Device MakeOneDnnDevice() { return MakeCpuDevice(); }

}  // namespace runnel
