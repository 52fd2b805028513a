#include <bit>
#include <cstdint>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/signal/family.h"

namespace runnel {
namespace {

absl::Status SpectrogramShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "input"));
  const int64_t window = c.attr("window_size").integer(), stride = c.attr("stride").integer();
  if (window < 2 || window > INT32_MAX)
    return InvalidArgument("window_size %d must be an int32 of 2 or more", window);
  if (stride < 1) return InvalidArgument("stride %d must be positive", stride);
  const int64_t samples = c.input(0).dim(0);
  const int64_t frames = samples == kUnknownDim ? kUnknownDim
                         : samples < window     ? 0
                                                : (samples - window) / stride + 1;
  const auto length = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(window)));
  c.set_output(0, {c.input(0).dim(1), frames, length / 2 + 1});
  return absl::OkStatus();
}

absl::Status MfccShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 3, "spectrogram"));
  RETURN_IF_ERROR(c.RequireRank(1, 0, "sample_rate"));
  if (c.is_concrete() && c.input(0).back() < 2)
    return InvalidArgument("spectrogram %v must have two bins or more", c.input(0));
  const float lower = c.attr("lower_frequency_limit").real(),
              upper = c.attr("upper_frequency_limit").real();
  if (!(lower >= 0 && lower < upper))
    return InvalidArgument("frequency limits %g and %g must rise from 0 or more", lower, upper);
  const int64_t bands = c.attr("filterbank_channel_count").integer(),
                coefficients = c.attr("dct_coefficient_count").integer();
  if (coefficients < 1 || coefficients > bands || bands >= INT32_MAX) {
    return InvalidArgument(
        "dct_coefficient_count %d must be from 1 to filterbank_channel_count %d, an int32",
        coefficients, bands);
  }
  c.set_output(0, c.input(0).WithDim(2, coefficients));
  return absl::OkStatus();
}

absl::Status DecodeWavShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 0, "contents"));
  const int64_t samples = c.attr("desired_samples").integer(),
                channels = c.attr("desired_channels").integer();
  if (samples < kUnknownDim || channels < kUnknownDim) {
    return InvalidArgument("desired_samples %d and desired_channels %d must be -1 or more", samples,
                           channels);
  }
  c.set_output(0, {samples, channels});
  c.set_output(1, {});
  return absl::OkStatus();
}

absl::Status EncodeWavShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "audio"));
  RETURN_IF_ERROR(c.RequireRank(1, 0, "sample_rate"));
  return ScalarOutputs(c);
}

}  // namespace

void DefineAudioOps(OpRegistry& ops) {
  ops.Define("AudioSpectrogram", "(input: float32) -> (spectrogram: float32)")
      .Attrs({"window_size: int", "stride: int", "magnitude_squared: bool = false"})
      .Shapes(SpectrogramShape);
  ops.Define("Mfcc", "(spectrogram: float32, sample_rate: int32) -> (output: float32)")
      .Attrs({"upper_frequency_limit: float = 4000", "lower_frequency_limit: float = 20",
              "filterbank_channel_count: int = 40", "dct_coefficient_count: int = 13"})
      .Shapes(MfccShape);
  ops.Define("DecodeWav", "(contents: string) -> (audio: float32, sample_rate: int32)")
      .Attrs({"desired_channels: int = -1", "desired_samples: int = -1"})
      .Shapes(DecodeWavShape);
  ops.Define("EncodeWav", "(audio: float32, sample_rate: int32) -> (contents: string)")
      .Shapes(EncodeWavShape);
}

}  // namespace runnel
