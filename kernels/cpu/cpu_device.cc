#include "kernels/cpu/cpu_device.h"

#include "kernels/common/common_kernels.h"
#include "kernels/contraction/fuse_epilogues.h"
#include "kernels/contraction/recognize_activations.h"
#include "kernels/cpu/addons.h"
#include "kernels/cpu/array/family.h"
#include "kernels/cpu/cast_kernel.h"
#include "kernels/cpu/contraction/native_engine.h"
#include "kernels/cpu/contraction_kernels.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/elementwise_kernels.h"
#include "kernels/cpu/fusion/family.h"
#include "kernels/cpu/gradients/family.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/linalg/family.h"
#include "kernels/cpu/lookup/family.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/parsing/family.h"
#include "kernels/cpu/ragged/family.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/reduction_kernels.h"
#include "kernels/cpu/sequence/family.h"
#include "kernels/cpu/signal/family.h"
#include "kernels/cpu/sparse/family.h"
#include "kernels/cpu/strings/family.h"
#include "kernels/cpu/training/family.h"
#include "kernels/cpu/variant_math_kernels.h"
#include "kernels/cpu/xla/family.h"

namespace runnel {

Device MakeCpuDevice() {
  Device device;
  RegisterBatchNormKernel(device.kernels);
  RegisterCastKernel(device.kernels);
  RegisterCheckKernels(device.kernels);
  RegisterControlFlowKernels(device.kernels);
  RegisterCopyKernels(device.kernels);
  RegisterElementwiseKernels(device.kernels);
  RegisterGatherKernels(device.kernels);
  RegisterListReadKernels(device.kernels);
  RegisterListWriteKernels(device.kernels);
  RegisterOptionalKernels(device.kernels);
  RegisterPatternKernels(device.kernels);
  RegisterReductionKernels(device.kernels);
  RegisterScanKernels(device.kernels);
  RegisterSearchKernels(device.kernels);
  RegisterPartitionKernels(device.kernels);
  RegisterTensorArrayKernels(device.kernels);
  RegisterValueKernels(device.kernels);
  RegisterVariableKernels(device.kernels);
  RegisterVariableUpdateKernels(device.kernels);
  RegisterVariantMathKernels(device.kernels);
  RegisterFileKernels(device.kernels);
  RegisterContractionKernels(device.kernels, NativeEngine());
  RegisterFusionFamily(device.kernels);
  RegisterStringsFamily(device.kernels);
  RegisterLookupFamily(device.kernels);
  RegisterParsingFamily(device.kernels);
  RegisterSparseFamily(device.kernels);
  RegisterRaggedFamily(device.kernels);
  RegisterGroupingFamily(device.kernels);
  RegisterImageFamily(device.kernels);
  RegisterGradientsFamily(device.kernels);
  RegisterTrainingFamily(device.kernels);
  RegisterSequenceFamily(device.kernels);
  RegisterMathFamily(device.kernels);
  RegisterArrayFamily(device.kernels);
  RegisterRandomFamily(device.kernels);
  RegisterLinalgFamily(device.kernels);
  RegisterSignalFamily(device.kernels);
  RegisterXlaFamily(device.kernels);
  RegisterAddonFamilies(device.kernels);
  device.rewrites = {RecognizeActivations, FuseEpilogues};
  return device;
}

}  // namespace runnel
