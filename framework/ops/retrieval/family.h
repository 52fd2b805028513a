#ifndef RUNNEL_FRAMEWORK_OPS_RETRIEVAL_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_RETRIEVAL_FAMILY_H_

namespace runnel {

class OpRegistry;

// The ops of ScaNN, which finds the approximate nearest neighbors of vectors.
void DefineRetrievalFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RETRIEVAL_FAMILY_H_
