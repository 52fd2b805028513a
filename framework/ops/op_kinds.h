#ifndef RUNNEL_FRAMEWORK_OPS_OP_KINDS_H_
#define RUNNEL_FRAMEWORK_OPS_OP_KINDS_H_

#include <algorithm>
#include <initializer_list>
#include <string_view>

// The kinds of op that passes look for, and that the kernels of fused calls understand.
namespace runnel {

inline bool IsOneOf(std::string_view op, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, op) != names.end();
}

// Returns whether the op only gives its first input another shape.
inline bool IsReshape(std::string_view op) {
  return IsOneOf(op, {"Reshape", "ExpandDims", "Squeeze"});
}

// Returns whether each of the op's outputs is a strided view of one input.
inline bool IsView(std::string_view op) {
  return IsReshape(op) || IsOneOf(op, {"Transpose", "Slice", "StridedSlice", "XlaDynamicSlice",
                                       "Split", "SplitV", "Unpack", "Tile", "BroadcastTo", "Fill"});
}

inline bool IsMatMul(std::string_view op) {
  return IsOneOf(op, {"MatMul", "BatchMatMul", "BatchMatMulV2", "Einsum"});
}

// Returns whether the op is elementwise, has no attribute that affects its result, and fails only
// if its operands do not broadcast.
inline bool IsFusibleElementwise(std::string_view op) {
  return IsOneOf(op, {"Add",        "AddV2",        "Sub",       "Mul",
                      "RealDiv",    "Maximum",      "Minimum",   "SquaredDifference",
                      "Neg",        "Square",       "Sqrt",      "Rsqrt",
                      "Reciprocal", "Exp",          "Relu",      "Tanh",
                      "Cast",       "SelectV2",     "Less",      "LessEqual",
                      "Greater",    "GreaterEqual", "Equal",     "NotEqual",
                      "LogicalAnd", "LogicalOr",    "LogicalNot"});
}

inline bool IsFusibleReduction(std::string_view op) { return IsOneOf(op, {"Sum", "Mean", "Max"}); }

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_OP_KINDS_H_
