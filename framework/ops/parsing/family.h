#ifndef RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineParsingFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Raw bytes, CSV, JSON, serialized tensors and compressed data.
void DefineDecodeOps(OpRegistry& ops);

// The older ways to parse examples, each composed of a V2 op.
void DefineLegacyExampleOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PARSING_FAMILY_H_
