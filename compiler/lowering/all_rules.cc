#include "compiler/lowering/all_rules.h"

#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/reduction_rules.h"
#include "compiler/lowering/slice_rules.h"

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
