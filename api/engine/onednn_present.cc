#include "api/engine/onednn.h"
#include "kernels/onednn/onednn_device.h"

namespace runnel {

Device WithOneDnn(const Device& cpu) { return MakeOneDnnDevice(cpu); }

}  // namespace runnel
