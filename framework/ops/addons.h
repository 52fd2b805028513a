#ifndef RUNNEL_FRAMEWORK_OPS_ADDONS_H_
#define RUNNEL_FRAMEWORK_OPS_ADDONS_H_

namespace runnel {

class OpRegistry;

// Defines the ops of the add-on families, or none in a build with --config=minimal.
void DefineAddonFamilies(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ADDONS_H_
