#include "kernels/cpu/cpu_device.h"

#include "kernels/common/control_flow_kernels.h"
#include "kernels/common/list_read_kernels.h"
#include "kernels/common/list_write_kernels.h"
#include "kernels/common/optional_kernels.h"
#include "kernels/common/tensor_array_kernels.h"
#include "kernels/common/value_kernels.h"
#include "kernels/common/variable_kernels.h"
#include "kernels/contraction/fuse_epilogues.h"
#include "kernels/contraction/recognize_activations.h"
#include "kernels/cpu/batch_norm_kernel.h"
#include "kernels/cpu/cast_kernel.h"
#include "kernels/cpu/check_kernels.h"
#include "kernels/cpu/contraction/native_engine.h"
#include "kernels/cpu/contraction_kernels.h"
#include "kernels/cpu/copy_kernels.h"
#include "kernels/cpu/elementwise_kernels.h"
#include "kernels/cpu/file_kernels.h"
#include "kernels/cpu/format_kernel.h"
#include "kernels/cpu/gather_kernels.h"
#include "kernels/cpu/jpeg_kernel.h"
#include "kernels/cpu/pattern_kernels.h"
#include "kernels/cpu/pool_kernels.h"
#include "kernels/cpu/reduction_kernels.h"
#include "kernels/cpu/resize_kernels.h"
#include "kernels/cpu/search_kernels.h"
#include "kernels/cpu/segment_kernels.h"
#include "kernels/cpu/variable_update_kernels.h"
#include "kernels/cpu/variant_math_kernels.h"

namespace runnel {

Device MakeCpuDevice() {
  Device device;
  for (const auto add_kernels : {RegisterBatchNormKernel,    RegisterCastKernel,
                                 RegisterCheckKernels,       RegisterControlFlowKernels,
                                 RegisterCopyKernels,        RegisterElementwiseKernels,
                                 RegisterGatherKernels,      RegisterListReadKernels,
                                 RegisterListWriteKernels,   RegisterOptionalKernels,
                                 RegisterPatternKernels,     RegisterPoolKernels,
                                 RegisterReductionKernels,   RegisterResizeKernels,
                                 RegisterSearchKernels,      RegisterSegmentKernels,
                                 RegisterTensorArrayKernels, RegisterValueKernels,
                                 RegisterVariableKernels,    RegisterVariableUpdateKernels,
                                 RegisterVariantMathKernels, RegisterFormatKernel,
                                 RegisterJpegKernel,         RegisterFileRefusals}) {
    add_kernels(device.kernels);
  }
  RegisterContractionKernels(device.kernels, NativeEngine());
  device.rewrites = {RecognizeActivations, FuseEpilogues};
  return device;
}

}  // namespace runnel
