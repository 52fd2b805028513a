#ifndef RUNNEL_TESTING_GRAPH_TEXT_H_
#define RUNNEL_TESTING_GRAPH_TEXT_H_

#include <memory>
#include <string>
#include <string_view>

#include "common_runtime/formats/graph_def.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Graphs as tests write them, one node a line:
//
//   function twice                 Lines up to its `return` make a function.
//     x = Arg float32[?,2]         The shape may be left out.
//     y = AddV2(x, x)
//     return y
//   c = Const float32[2]{1,2}
//   z = PartitionedCall(c, ^c) f=twice
//   return z, ^z
//
// An operand may be a tensor, as in Neg(int32[]{1}), which makes a Const. Attributes that follow
// from the inputs, or from a callee, are inferred. A mistake throws.
std::unique_ptr<Region> ParseGraph(std::string_view text, FunctionLibrary& library);

// "float32[2]{1,2}". The last value repeats if there are too few, and none at all means zeros.
// A complex number is like 1:-2. A string in single quotes has C's escapes, and needs them for the
// notation's own punctuation.
Tensor ParseTensor(std::string_view text);
// "float32[2]{1 2}".
std::string PrintTensor(const Tensor& tensor);

// The region's nodes with placeholders for its arguments, and all the library's functions.
GraphDef ToGraphDef(const Region& region, const FunctionLibrary& library);

// The same notation, with a node's regions indented below it. Nodes are numbered in order, so that
// names that passes make up do not show.
std::string PrintGraph(const Region& region);

// Drops blank lines and the indentation of the first line, for comparing with PrintGraph.
std::string Dedent(std::string_view text);

}  // namespace runnel

#endif  // RUNNEL_TESTING_GRAPH_TEXT_H_
