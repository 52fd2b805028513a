#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineGroupingFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_
