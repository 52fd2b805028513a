#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineRandomFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops that choose at random: a class, an order, or a part of an image.
void DefineChoiceOps(OpRegistry& ops);

// Ops that fill a tensor of a given shape with samples. A distribution's parameters come last.
void DefineDistributionOps(OpRegistry& ops);

// Ops that make or advance a generator's state, and draw no samples.
void DefineGeneratorStateOps(OpRegistry& ops);

// The samplers of classes that sampled softmax and NCE losses train against.
void DefineCandidateOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_
