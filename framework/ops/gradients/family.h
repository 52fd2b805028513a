#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineGradientsFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// The gradients of activations and of other functions of one operand. All are compositions.
void DefineElementwiseGradients(OpRegistry& ops);

// The gradients of BiasAdd, MirrorPad and batch normalization. All are compositions.
void DefineLayerGradients(OpRegistry& ops);

// The cross entropies, which give their own gradients too, and L2Loss. All are compositions.
void DefineLossOps(OpRegistry& ops);

// The arithmetic on shapes that gradients need. BroadcastGradientArgs has the two lists of axes for
// its plan, as a std::array<Ints, 2>.
void DefineShapeGradients(OpRegistry& ops);

// The gradients of the FakeQuant ops, for training that is aware of quantization.
void DefineQuantizationGradients(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_
