#ifndef RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineLookupFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

void DefineTableOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LOOKUP_FAMILY_H_
