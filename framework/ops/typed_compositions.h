#ifndef RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_
#define RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_

#include <string_view>

#include "framework/graph/graph_builder.h"
#include "framework/tensor/data_type.h"

namespace runnel {

// These helpers let a composition work on any dtype, complex ones included.

// Returns the dtype of a complex number's parts. Any other dtype is returned unchanged.
DataType PartType(DataType dtype);

Edge CastTo(GraphBuilder& builder, DataType dtype, Edge x);
// Returns a scalar constant.
Edge NumberOf(GraphBuilder& builder, DataType dtype, double value);
Edge ComplexOf(GraphBuilder& builder, Edge real, Edge imaginary);
// `part` is Real, Imag, ComplexAbs or Angle.
Edge PartOf(GraphBuilder& builder, std::string_view part, Edge z);
// Returns the conjugate of `x`, which is `x` itself unless it is complex.
Edge ConjugateOf(GraphBuilder& builder, Edge x);

// The next two compositions handle complex nodes, and leave real ones to the kernels.

// Composes an op that is linear in its first input, by applying it to the real and imaginary parts.
void ComposeLinearByParts(Composer& c);
// Composes an op that is linear in each of two inputs, such as a matmul, from four real ops, which
// have tuned kernels.
void ComposeProductByParts(Composer& c, bool conjugates_left = false,
                           bool conjugates_right = false);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_
