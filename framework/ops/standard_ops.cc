#include "framework/ops/standard_ops.h"

#include "framework/ops/addons.h"
#include "framework/ops/append_op.h"
#include "framework/ops/array/family.h"
#include "framework/ops/convolution_ops.h"
#include "framework/ops/core_ops.h"
#include "framework/ops/derivatives/family.h"
#include "framework/ops/einsum_op.h"
#include "framework/ops/elementwise_ops.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/fused_calls.h"
#include "framework/ops/gather_ops.h"
#include "framework/ops/gradients/family.h"
#include "framework/ops/grouping/family.h"
#include "framework/ops/image/family.h"
#include "framework/ops/indexing_ops.h"
#include "framework/ops/linalg/family.h"
#include "framework/ops/lookup/family.h"
#include "framework/ops/math/family.h"
#include "framework/ops/matmul_ops.h"
#include "framework/ops/parsing/family.h"
#include "framework/ops/ragged/family.h"
#include "framework/ops/random/family.h"
#include "framework/ops/reduction_ops.h"
#include "framework/ops/sequence/family.h"
#include "framework/ops/shape_pattern.h"
#include "framework/ops/signal/family.h"
#include "framework/ops/slice_ops.h"
#include "framework/ops/sparse/family.h"
#include "framework/ops/strings/family.h"
#include "framework/ops/training/family.h"
#include "framework/ops/transfer_ops.h"
#include "framework/ops/value_ops.h"
#include "framework/ops/variable_ops.h"
#include "framework/ops/xla/family.h"

namespace runnel {

const OpRegistry& StandardOps() {
  static const OpRegistry* const registry = [] {
    auto* ops = new OpRegistry;
    DefineValueOps(*ops);
    DefineMatchShapesOp(*ops);
    DefineReshapeOps(*ops);
    DefineJoinOps(*ops);
    DefineAppendOp(*ops);
    DefineSliceOps(*ops);
    DefineRearrangeOps(*ops);
    DefinePadOps(*ops);
    DefineGatherOps(*ops);
    DefineIndexingOps(*ops);
    DefineElementwiseOps(*ops);
    DefineCastOps(*ops);
    DefineReductionOps(*ops);
    DefineMatMulOps(*ops);
    DefineEinsumOp(*ops);
    DefineConvolutionOps(*ops);
    DefineBatchNormOps(*ops);
    DefineEpilogueOps(*ops);
    DefineFusedOps(*ops);
    DefineFusedCalls(*ops);
    DefineControlFlowOps(*ops);
    DefineListOps(*ops);
    DefineVariableOps(*ops);
    DefineTransferOps(*ops);
    DefineFileOps(*ops);
    DefineStringsFamily(*ops);
    DefineLookupFamily(*ops);
    DefineParsingFamily(*ops);
    DefineSparseFamily(*ops);
    DefineRaggedFamily(*ops);
    DefineGroupingFamily(*ops);
    DefineImageFamily(*ops);
    DefineGradientsFamily(*ops);
    DefineTrainingFamily(*ops);
    DefineSequenceFamily(*ops);
    DefineMathFamily(*ops);
    DefineArrayFamily(*ops);
    DefineRandomFamily(*ops);
    DefineLinalgFamily(*ops);
    DefineSignalFamily(*ops);
    DefineXlaFamily(*ops);
    DefineAddonFamilies(*ops);
    DefineDerivatives(*ops);
    return ops;
  }();
  return *registry;
}

}  // namespace runnel
