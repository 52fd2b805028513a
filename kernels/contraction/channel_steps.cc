#include "kernels/contraction/channel_steps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "framework/base/errors.h"

namespace runnel {
namespace {

std::vector<float> Negated(std::vector<float> values) {
  for (float& value : values) value = -value;
  return values;
}

// Returns a mean, scale and offset that change no value, not even the sign of a zero.
absl::StatusOr<Tensor> NeutralNormalization(int64_t channels) {
  ASSIGN_OR_RETURN(Tensor rows,
                   Tensor::Allocate(DataType::kFloat32, {Epilogue::kNormalizationRows, channels}));
  std::fill_n(rows.data<float>() + Epilogue::kMeanRow * channels, channels, 0.0F);
  std::fill_n(rows.data<float>() + Epilogue::kScaleRow * channels, channels, 1.0F);
  std::fill_n(rows.data<float>() + Epilogue::kOffsetRow * channels, channels, -0.0F);
  return rows;
}

}  // namespace

ChannelSteps::ChannelSteps(const Node& contraction) {
  const bool is_depthwise = contraction.Is("DepthwiseConv2dNative");
  least_rank_ = contraction.Is("Conv3D") ? 5 : contraction.Is("Conv2D") || is_depthwise ? 4 : 2;
  const Literal* weights = ConstantLiteral(contraction.inputs[1]);
  if (weights == nullptr || weights->shape.rank() != least_rank_ ||
      weights->shape.num_elements() == 0)
    return;
  const bool transposed =
      contraction.attrs["transpose_b"].boolean() || contraction.attrs["adj_y"].boolean();
  channels_ = transposed ? weights->shape.dim(0)
                         : weights->shape.ElementsFrom(is_depthwise ? 2 : least_rank_ - 1);
}

bool ChannelSteps::Absorb(const Node& node, const Node& source) {
  if (!node.status.ok() || node.num_inputs() < 2) return false;
  const bool is_first = node.inputs[0].node == &source;
  if (node.Is("FusedBatchNorm") || node.Is("FusedBatchNormV2") || node.Is("FusedBatchNormV3"))
    return is_first && AbsorbBatchNorm(node);
  const bool is_bias = node.Is("BiasAdd") && is_first && node.attrs["data_format"].text() == "NHWC";
  if (is_bias && next_slot_ == kBias) {
    given_bias_ = node.inputs[1];
    next_slot_ = kMean;
    return true;
  }
  const bool adds = is_bias || node.Is("Add") || node.Is("AddV2"),
             subtracts = node.Is("Sub") && is_first, divides = node.Is("RealDiv") && is_first;
  if (!adds && !subtracts && !divides && !node.Is("Mul")) return false;
  const std::optional<Values> other = PerChannel(node.inputs[is_first ? 1 : 0], is_bias);
  if (!other.has_value()) return false;
  if (adds) return AbsorbTerm(*other, kBias);
  if (subtracts) return AbsorbTerm(Negated(*other), kMean);
  if (!Fill(kScale, *other)) return false;
  divides_ = divides;
  return true;
}

void ChannelSteps::AddTo(Epilogue& epilogue, std::vector<Edge>& inputs,
                         GraphBuilder& builder) const {
  epilogue.has_bias = given_bias_.has_value() || bias_.has_value();
  epilogue.has_normalization = normalization_.has_value();
  epilogue.divides = divides_;
  if (given_bias_.has_value()) inputs.push_back(*given_bias_);
  if (bias_.has_value()) inputs.push_back(builder.Constant(bias_));
  if (normalization_.has_value()) inputs.push_back(builder.Constant(normalization_));
}

// The constant must have one value for each channel, or one for all, and must not add an axis to
// the contraction's result.
std::optional<ChannelSteps::Values> ChannelSteps::PerChannel(const Edge& edge,
                                                             bool must_be_vector) const {
  const Literal* constant = ConstantLiteral(edge);
  if (channels_ == 0 || constant == nullptr || edge.dtype() != DataType::kFloat32)
    return std::nullopt;
  const Shape& shape = constant->shape;
  const int64_t size = shape.num_elements();
  if (shape.rank() > least_rank_ || (must_be_vector && shape != Shape{channels_}) ||
      (size != 1 && (size != channels_ || shape.back() != channels_)))
    return std::nullopt;
  const absl::StatusOr<Tensor> value = constant->Expand();
  if (!value.ok()) return std::nullopt;
  const float* first = value->data<float>();
  if (size == 1) return Values(channels_, *first);
  return Values(first, first + channels_);
}

bool ChannelSteps::AbsorbBatchNorm(const Node& node) {
  const std::string& format = node.attrs["data_format"].text();
  if (next_slot_ > kMean || node.attrs["is_training"].boolean() || !format.ends_with('C') ||
      std::ssize(format) != least_rank_)
    return false;
  std::array<Values, 4> operands;
  for (int i = 0; i < 4; ++i) {
    std::optional<Values> operand = PerChannel(node.inputs[i + 1], true);
    if (!operand.has_value()) return false;
    operands[i] = *std::move(operand);
  }
  auto& [scale, offset, mean, variance] = operands;
  const float epsilon = node.attrs["epsilon"].real();
  for (int64_t c = 0; c < channels_; ++c) scale[c] /= std::sqrt(variance[c] + epsilon);
  return Fill(kMean, mean) && Fill(kScale, scale) && Fill(kOffset, offset);
}

bool ChannelSteps::AbsorbTerm(const Values& term, Slot earliest) {
  const int slot = std::max<int>(next_slot_, earliest);
  if (slot == kMean) return Fill(kMean, Negated(term));
  return Fill(slot == kBias ? kBias : kOffset, term);
}

bool ChannelSteps::Fill(Slot slot, const Values& values) {
  if (slot < next_slot_) return false;
  Tensor& operand = slot == kBias ? bias_ : normalization_;
  if (!operand.has_value()) {
    absl::StatusOr<Tensor> made = slot == kBias ? Tensor::Allocate(DataType::kFloat32, {channels_})
                                                : NeutralNormalization(channels_);
    if (!made.ok()) return false;
    operand = *std::move(made);
  }
  std::ranges::copy(values, operand.data<float>() + (slot == kBias ? 0 : slot - kMean) * channels_);
  next_slot_ = slot + 1;
  return true;
}

}  // namespace runnel
