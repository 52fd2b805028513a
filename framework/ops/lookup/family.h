#ifndef RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineLookupFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_
