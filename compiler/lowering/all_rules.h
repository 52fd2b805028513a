#ifndef RUNNEL_COMPILER_LOWERING_ALL_RULES_H_
#define RUNNEL_COMPILER_LOWERING_ALL_RULES_H_

#include "compiler/lowering/rules.h"

namespace runnel::lowering {

// Returns the table of every op that the compiler can lower.
const Rules& AllRules();

// The functions below are the parts that the one above is made of.

// Calls, branches and loops.
void AddControlFlowRules(Rules& rules);

// Arithmetic, comparisons, activations and casts.
void AddElementwiseRules(Rules& rules);

// Attention, normalizations and the other ops that carry their definitions.
void AddFusedCallRules(Rules& rules);

// Gathers, scatters and segment sums.
void AddGatherRules(Rules& rules);

// Ops that join, split or pad tensors.
void AddJoinRules(Rules& rules);

// TensorLists of a fixed length.
void AddListRules(Rules& rules);

// Ranges, fills and masks.
void AddPatternRules(Rules& rules);

// Matmuls and Einsum.
void AddMatMulRules(Rules& rules);

// Ops that change a shape or reorder elements.
void AddRearrangeRules(Rules& rules);

// Ops that hand tensors on, describe them or check them.
void AddValueRules(Rules& rules);

// Variables, whose values are arguments and results of the module.
void AddVariableRules(Rules& rules);

// 2-D convolutions, as generated matmuls where that is faster than a library call.
void AddConvolutionRules(Rules& rules);

// FusedBatchNorm, which is also how Keras 2 spells layer normalization.
void AddBatchNormRules(Rules& rules);

void AddPoolRules(Rules& rules);

// Ops on elements that the IR has no opcode for. Compiled code calls their kernels.
void AddFunctionRules(Rules& rules);

// The checks and the arithmetic on shapes that gradients need. The rest of them are compositions.
void AddGradientRules(Rules& rules);

// Segment reductions and searches whose results' shapes follow from their operands'.
void AddGroupingRules(Rules& rules);

// The TensorArrays of TensorFlow 1's loops, where a region makes them and keeps them to itself.
// They are state, as variables are, so their flow values carry nothing.
void AddTensorArrayRules(Rules& rules);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_ALL_RULES_H_
