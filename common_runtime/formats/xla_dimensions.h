#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_XLA_DIMENSIONS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_XLA_DIMENSIONS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "framework/ops/xla/contraction.h"
#include "framework/ops/xla/indexing.h"

// These functions read the attribute `dimension_numbers` of the Xla* ops.
namespace runnel {

absl::StatusOr<xla::DotAxes> ParseDotAxes(std::string_view bytes);
// Only the three lists of axes are set in the result.
absl::StatusOr<xla::ConvolutionSpec> ParseConvolutionAxes(std::string_view bytes);
// Reads the same three lists from the attribute of a UniformQuantizedConvolution.
absl::StatusOr<xla::ConvolutionSpec> ParseQuantizedConvolutionAxes(std::string_view bytes);
absl::StatusOr<xla::IndexingAxes> ParseIndexingAxes(std::string_view bytes);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_XLA_DIMENSIONS_H_
