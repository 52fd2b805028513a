#ifndef RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineStringsFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_
