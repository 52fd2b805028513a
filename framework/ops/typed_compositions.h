#ifndef RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_
#define RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_

#include <string_view>

#include "framework/data_type.h"
#include "framework/graph_builder.h"

namespace runnel {

// What compositions need in order to work on any dtype.

// The dtype of a complex number's parts. Any other dtype is its own.
DataType PartType(DataType dtype);

Edge CastTo(GraphBuilder& builder, DataType dtype, Edge x);
// A scalar.
Edge NumberOf(GraphBuilder& builder, DataType dtype, double value);
Edge ComplexOf(GraphBuilder& builder, Edge real, Edge imaginary);
// `part` is Real, Imag, ComplexAbs or Angle.
Edge PartOf(GraphBuilder& builder, std::string_view part, Edge z);
// `x` itself, unless it is complex.
Edge ConjugateOf(GraphBuilder& builder, Edge x);

// These two leave a node on real numbers to the kernels.

// For an op that is linear in its first input: applies it to each part.
void ComposeLinearByParts(Composer& c);
// For an op that is linear in each of two inputs: four real products, by the tuned kernels.
void ComposeProductByParts(Composer& c, bool conjugates_left = false,
                           bool conjugates_right = false);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_TYPED_COMPOSITIONS_H_
