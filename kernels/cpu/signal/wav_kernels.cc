#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/signal/family.h"

namespace runnel {
namespace {

static_assert(std::endian::native == std::endian::little, "fields are copied as they are");

constexpr float kFullScale = 32768;

// The contents of a "fmt " chunk.
struct Format {
  static Format Pcm16(uint16_t channels, uint32_t sample_rate) {
    const auto frame = static_cast<uint16_t>(2 * channels);
    return {1, channels, sample_rate, sample_rate * frame, frame, 16};
  }

  uint16_t encoding, channels;
  uint32_t sample_rate, bytes_per_second;
  uint16_t bytes_per_frame, bits_per_sample;
};

struct Wav {
  Format format;
  std::string_view samples;
};

template <typename T>
T Load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <typename T>
void Append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

absl::StatusOr<Format> ParseFormat(std::string_view chunk) {
  if (chunk.size() != 16 && chunk.size() != 18)
    return InvalidArgument("the format chunk has %d bytes, not 16 or 18", chunk.size());
  const auto format = Load<Format>(chunk.data());
  if (format.encoding != 1 || format.bits_per_sample != 16) {
    return InvalidArgument("only 16-bit PCM can be read, not %d bits in encoding %d",
                           format.bits_per_sample, format.encoding);
  }
  if (format.channels == 0 || format.bytes_per_frame != 2 * format.channels ||
      format.bytes_per_second != uint64_t{format.sample_rate} * format.bytes_per_frame) {
    return InvalidArgument("%d channels at %d Hz do not take %d bytes a frame and %d a second",
                           format.channels, format.sample_rate, format.bytes_per_frame,
                           format.bytes_per_second);
  }
  return format;
}

absl::StatusOr<Wav> ParseWav(std::string_view file) {
  if (file.size() < 12 || !file.starts_with("RIFF") || file.substr(8, 4) != "WAVE")
    return InvalidArgument("the contents do not start with the header of a WAV file");
  std::optional<Format> format;
  std::optional<std::string_view> samples;
  for (file.remove_prefix(12); !file.empty();) {
    if (file.size() < 8) return InvalidArgument("the file ends within a chunk's header");
    const std::string_view name = file.substr(0, 4);
    const auto size = Load<uint32_t>(file.data() + 4);
    const std::string_view chunk = file.substr(8, size);
    file.remove_prefix(8 + chunk.size());
    if (name == "fmt " && !format.has_value()) {
      ASSIGN_OR_RETURN(format, ParseFormat(chunk));
    } else if (name == "data") {
      if (samples.has_value()) return InvalidArgument("the file has more than one data chunk");
      if (chunk.size() < size)
        return InvalidArgument("the file has only %d of its %d bytes of data", chunk.size(), size);
      samples = chunk;
    }
    // A chunk of odd size should be padded, but not every writer does so.
    if (size % 2 == 1 && file.starts_with('\0')) file.remove_prefix(1);
  }
  if (!format.has_value() || !samples.has_value())
    return InvalidArgument("the file has no %s chunk", format.has_value() ? "data" : "format");
  return Wav{*format, *samples};
}

// Missing frames are silent, and missing channels repeat the last.
absl::Status DecodeWav(KernelContext& c) {
  ASSIGN_OR_RETURN(const Wav wav, ParseWav(c.input(0).scalar<std::string>()));
  const int64_t stored_frames = std::ssize(wav.samples) / wav.format.bytes_per_frame,
                stored_channels = wav.format.channels;
  const Shape& desired = c.output_shape(0);
  const int64_t frames = desired.dim(0) == kUnknownDim ? stored_frames : desired.dim(0);
  const int64_t channels = desired.dim(1) == kUnknownDim ? stored_channels : desired.dim(1);
  RETURN_IF_ERROR(c.AllocateOutput(0, {frames, channels}));
  Clear(c.output(0));
  auto* out = c.output(0).data<float>();
  for (int64_t frame = 0; frame < std::min(frames, stored_frames); ++frame) {
    for (int64_t channel = 0; channel < channels; ++channel) {
      const int64_t at = frame * stored_channels + std::min(channel, stored_channels - 1);
      *out++ = static_cast<float>(Load<int16_t>(wav.samples.data() + 2 * at)) / kFullScale;
    }
  }
  c.output(1) = Tensor::Scalar(static_cast<int32_t>(wav.format.sample_rate));
  return absl::OkStatus();
}

absl::Status EncodeWav(KernelContext& c) {
  constexpr uint32_t kHeaderAfterSize = 36;
  const Tensor& audio = c.input(0);
  const int32_t sample_rate = c.input(1).scalar<int32_t>();
  if (sample_rate <= 0) return InvalidArgument("sample_rate %d must be positive", sample_rate);
  if (audio.dim(1) < 1 || audio.dim(1) > UINT16_MAX ||
      2 * audio.size() > UINT32_MAX - 8 - kHeaderAfterSize)
    return InvalidArgument("a WAV file cannot hold audio of shape %v", audio.shape());
  const auto bytes = static_cast<uint32_t>(2 * audio.size());
  std::string& file = *c.output(0).data<std::string>();
  file = "RIFF";
  Append(file, kHeaderAfterSize + bytes);
  file += "WAVEfmt ";
  Append(file, uint32_t{sizeof(Format)});
  Append(file, Format::Pcm16(static_cast<uint16_t>(audio.dim(1)), sample_rate));
  file += "data";
  Append(file, bytes);
  for (const float sample : audio.flat<float>()) {
    const float level = std::clamp(std::round(sample * kFullScale), -kFullScale, kFullScale - 1);
    Append(file, static_cast<int16_t>(std::isnan(level) ? 0 : level));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterWavKernels(KernelRegistry& kernels) {
  kernels.Add("DecodeWav", DecodeWav, Outputs::kSetByKernel);
  kernels.Add("EncodeWav", EncodeWav);
}

}  // namespace runnel
