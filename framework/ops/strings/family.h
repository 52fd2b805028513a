#ifndef RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineStringsFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Formatting, editing, matching, hashing and converting strings, one by one.
void DefineStringOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STRINGS_FAMILY_H_
