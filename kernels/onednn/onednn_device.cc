#include "kernels/onednn/onednn_device.h"

#include "kernels/cpu/contraction_kernels.h"
#include "kernels/onednn/layer_kernels.h"
#include "kernels/onednn/onednn_engine.h"

namespace runnel {

Device MakeOneDnnDevice(const Device& cpu) { return MakeAllOneDnnDevice(cpu); }

Device MakeAllOneDnnDevice(const Device& cpu) {
  Device device = cpu;
  RegisterContractionKernels(device.kernels, OneDnnContractions());
  RegisterOneDnnPooling(device.kernels, cpu.kernels, 0);
  RegisterOneDnnActivations(device.kernels, cpu.kernels, 0);
  return device;
}

}  // namespace runnel
