#include "kernels/cpu/contraction/right_factor.h"

#include "framework/base/errors.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

// Whether all the elements of each column lie in one channel.
bool GoesByColumn(const PerChannel& channels, const Panels& panels) {
  const int64_t count = std::ssize(channels.values);
  if (count <= 1 || panels.rows == 1) return true;
  if (panels.row_stride % (count * channels.stride) == 0) return true;
  return panels.row_stride == 1 && channels.stride % panels.rows == 0 &&
         panels.column_stride % panels.rows == 0 && panels.matrix_stride % panels.rows == 0;
}

std::vector<float> ByColumn(const PerChannel& channels, const Panels& panels, float neutral) {
  const int64_t padded = RoundUp(panels.columns, panels.width);
  std::vector<float> values(panels.matrices * padded, neutral);
  for (int64_t matrix = 0; matrix < panels.matrices && !channels.values.empty(); ++matrix) {
    for (int64_t column = 0; column < panels.columns; ++column) {
      values[matrix * padded + column] =
          channels.At(matrix * panels.matrix_stride + column * panels.column_stride);
    }
  }
  return values;
}

}  // namespace

RightFactor::RightFactor(const ContractionOptions& options, Panels layout)
    : weight_(options.constant_weights),
      sum_dtype_(options.dtype),
      dtype_(options.dtype),
      panels_(layout) {
  panels_.width = GemmKernel::For(options.dtype).panel_columns;
  // Equal layouts must compare equal, or they would not share their panels.
  if (panels_.matrices == 1) panels_.matrix_stride = 0;
  if (weight_ == nullptr || weight_->narrow() == nullptr) return;
  const Dequantization& steps = weight_->dequantization();
  if (kIntegerTypes.contains(LevelType(weight_->narrow()->dtype()))) {
    if (!GoesByColumn(steps.zero_points, panels_) || !GoesByColumn(steps.scales, panels_) ||
        !GoesByColumn(steps.offsets, panels_))
      return;
    zero_points_ = ByColumn(steps.zero_points, panels_, 0);
    scales_ = ByColumn(steps.scales, panels_, 1);
    offsets_ = ByColumn(steps.offsets, panels_, -0.0F);
  } else if (steps != Dequantization()) {
    return;
  }
  weight_ = weight_->narrow();
  dtype_ = weight_->dtype();
}

absl::StatusOr<const Tensor*> RightFactor::Get(const Tensor& weights, Scratch& scratch,
                                               Workers& workers) {
  if (weight_ == nullptr) {
    RETURN_IF_ERROR(scratch.Allocate(dtype_, {panels_.size()}));
    panels_.Pack(weights.data(), ElementSize(dtype_), scratch->data(), workers);
    return &*scratch;
  }
  if (!packed_.has_value()) {
    const auto lend = [&](int64_t bytes) {
      return scratch.Allocate(DataType::kUint8, {bytes}).ok() ? scratch->data() : nullptr;
    };
    ASSIGN_OR_RETURN(packed_, weight_->Packed(panels_, workers, lend));
  }
  return &packed_;
}

void RightFactor::Bind(const Tensor& packed, int64_t matrix, GemmOperands& operands) const {
  operands.b = packed.data<char>();
  operands.b_row_stride = panels_.width;
  operands.b_panel_stride = panels_.width * panels_.rows;
  if (matrix > 0)
    operands.b = packed.data<char>() + matrix * panels_.matrix_size() * ElementSize(dtype_);
  if (scales_.empty()) return;
  const int64_t first = matrix * RoundUp(panels_.columns, panels_.width);
  operands.steps = {&zero_points_[first], &scales_[first], &offsets_[first]};
}

}  // namespace runnel
