#include "common_runtime/formats/xla_dimensions.h"

#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/xla.pb.h"

namespace runnel {
namespace {

constexpr std::string_view kAttribute = "dimension_numbers";

Ints List(const google::protobuf::RepeatedField<int64_t>& field) {
  return {field.begin(), field.end()};
}

Ints Around(int64_t first, const google::protobuf::RepeatedField<int64_t>& middle, int64_t last) {
  return xla::Join(xla::Join({first}, List(middle)), {last});
}

template <typename Message>
absl::StatusOr<xla::ConvolutionSpec> ParseAxesOf(std::string_view bytes) {
  Message numbers;
  RETURN_IF_ERROR(ParseBinary(bytes, kAttribute, numbers));
  return xla::ConvolutionSpec{
      .input_axes = Around(numbers.input_batch_dimension(), numbers.input_spatial_dimensions(),
                           numbers.input_feature_dimension()),
      .kernel_axes = xla::Join(
          List(numbers.kernel_spatial_dimensions()),
          {numbers.kernel_input_feature_dimension(), numbers.kernel_output_feature_dimension()}),
      .output_axes = Around(numbers.output_batch_dimension(), numbers.output_spatial_dimensions(),
                            numbers.output_feature_dimension())};
}

}  // namespace

absl::StatusOr<xla::DotAxes> ParseDotAxes(std::string_view bytes) {
  proto::DotDimensionNumbers numbers;
  RETURN_IF_ERROR(ParseBinary(bytes, kAttribute, numbers));
  return xla::DotAxes{List(numbers.lhs_batch_dimensions()), List(numbers.rhs_batch_dimensions()),
                      List(numbers.lhs_contracting_dimensions()),
                      List(numbers.rhs_contracting_dimensions())};
}

absl::StatusOr<xla::ConvolutionSpec> ParseConvolutionAxes(std::string_view bytes) {
  return ParseAxesOf<proto::ConvolutionDimensionNumbers>(bytes);
}

absl::StatusOr<xla::ConvolutionSpec> ParseQuantizedConvolutionAxes(std::string_view bytes) {
  return ParseAxesOf<proto::QuantizedConvolutionDimensionNumbers>(bytes);
}

absl::StatusOr<xla::IndexingAxes> ParseIndexingAxes(std::string_view bytes) {
  proto::IndexingDimensionNumbers numbers;
  RETURN_IF_ERROR(ParseBinary(bytes, kAttribute, numbers));
  return xla::IndexingAxes{.window = List(numbers.window_dims()),
                           .collapsed = List(numbers.collapsed_dims()),
                           .operand_batching = List(numbers.operand_batching_dims()),
                           .indices_batching = List(numbers.indices_batching_dims()),
                           .indexed = List(numbers.index_map()),
                           .index_vector = numbers.index_vector_dim()};
}

}  // namespace runnel
