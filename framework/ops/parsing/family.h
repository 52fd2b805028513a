#ifndef RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineParsingFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_
