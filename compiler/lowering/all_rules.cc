#include "compiler/lowering/all_rules.h"

#include "compiler/lowering/batch_norm_rules.h"
#include "compiler/lowering/control_flow_rules.h"
#include "compiler/lowering/convolution_rules.h"
#include "compiler/lowering/elementwise_rules.h"
#include "compiler/lowering/function_rules.h"
#include "compiler/lowering/fused_call_rules.h"
#include "compiler/lowering/gather_rules.h"
#include "compiler/lowering/gradient_rules.h"
#include "compiler/lowering/grouping_rules.h"
#include "compiler/lowering/join_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/list_rules.h"
#include "compiler/lowering/matmul_rules.h"
#include "compiler/lowering/pattern_rules.h"
#include "compiler/lowering/pool_rules.h"
#include "compiler/lowering/rearrange_rules.h"
#include "compiler/lowering/reduction_rules.h"
#include "compiler/lowering/slice_rules.h"
#include "compiler/lowering/tensor_array_rules.h"
#include "compiler/lowering/value_rules.h"
#include "compiler/lowering/variable_rules.h"

namespace runnel::lowering {

const Rules& AllRules() {
  static const Rules* const all = [] {
    auto* rules = new Rules;
    for (const auto add :
         {AddBatchNormRules, AddControlFlowRules, AddConvolutionRules, AddElementwiseRules,
          AddFunctionRules,  AddGatherRules,      AddGradientRules,    AddGroupingRules,
          AddJoinRules,      AddKernelRules,      AddListRules,        AddPatternRules,
          AddPoolRules,      AddMatMulRules,      AddRearrangeRules,   AddReductionRules,
          AddSliceRules,     AddTensorArrayRules, AddValueRules,       AddVariableRules})
      add(*rules);
    AddFusedCallRules(*rules);
    return rules;
  }();
  return *all;
}

}  // namespace runnel::lowering
