#ifndef RUNNEL_FRAMEWORK_OPS_XLA_CONTRACTION_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_CONTRACTION_H_

#include "absl/status/statusor.h"
#include "framework/ops/xla/value.h"
#include "framework/ops/xla/windows.h"

// General dots and convolutions. They become MatMul, BatchMatMulV2, Einsum and the convolutions
// that have tuned kernels, with a weight as a direct operand wherever its layout allows.
namespace runnel::xla {

struct DotAxes {
  Ints left_batch = {}, right_batch = {};
  Ints left_contracted = {}, right_contracted = {};
};

// The result has the batch axes, then the left operand's other axes, then the right one's.
absl::StatusOr<Value> DotGeneral(const Value& left, const Value& right, const DotAxes& axes,
                                 DataType result_type);

// An equation such as "ij,jk->ik", with no ellipsis.
absl::StatusOr<Value> Einsum(const Values& operands, std::string_view equation,
                             DataType result_type);

struct ConvolutionSpec {
  // The axes of the input and of the output as [batch, spatial..., feature], and of the kernel as
  // [spatial..., input feature, output feature].
  Ints input_axes = {}, kernel_axes = {}, output_axes = {};
  Windows windows = {};  // Its sizes come from the kernel.
  Ints reversed = {};    // The spatial axes along which the kernel is reversed.
  int64_t feature_groups = 1, batch_groups = 1;
};

absl::StatusOr<Value> Convolve(const Value& input, const Value& kernel, ConvolutionSpec spec,
                               DataType result_type);

// Returns the dtype in which a sum of products of `operands` is computed, for a result of
// `result_type`.
DataType ContractionType(const Values& operands, DataType result_type);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_CONTRACTION_H_
