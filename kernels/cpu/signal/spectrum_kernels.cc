#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/signal/axis_transform.h"
#include "kernels/cpu/signal/family.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

// Both ops work in double precision, since the logarithm of a faint band magnifies any rounding.

struct SpectrogramTables {
  SpectrogramTables(int64_t window_size, const Shape& output)
      : transform(
            {.axis = 2, .length = 2 * (output.back() - 1), .is_real = true, .output = output}) {
    for (int64_t i = 0; i < window_size; ++i)
      hann.push_back(0.5 - 0.5 * RootOfUnity(i, window_size).real());
  }

  AxisTransform<double> transform;
  std::vector<double> hann;
};

absl::Status AudioSpectrogram(KernelContext& c) {
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  const int64_t channels = out.dim(0), window = c.attr("window_size").integer(),
                stride = c.attr("stride").integer();
  auto& tables = c.state<std::optional<SpectrogramTables>>();
  if (!tables.has_value()) tables.emplace(window, out.shape());
  Scratch frames(c.buffers()), spectra(c.buffers());
  RETURN_IF_ERROR(frames.Allocate(DataType::kFloat64, out.shape().WithDim(2, window)));
  RETURN_IF_ERROR(spectra.Allocate(DataType::kComplex128, out.shape()));

  auto* windowed = frames->data<double>();
  for (int64_t channel = 0; channel < channels; ++channel) {
    for (int64_t frame = 0; frame < out.dim(1); ++frame) {
      const float* samples = c.input(0).data<float>() + frame * stride * channels + channel;
      for (int64_t i = 0; i < window; ++i) *windowed++ = samples[i * channels] * tables->hann[i];
    }
  }
  RETURN_IF_ERROR(tables->transform.Run(*frames, *spectra, c));
  const bool is_squared = c.attr("magnitude_squared").boolean();
  std::ranges::transform(spectra->flat<Complex128>(), out.data<float>(), [&](Complex128 bin) {
    const auto power = static_cast<float>(std::norm(bin));
    return is_squared ? power : std::sqrt(power);
  });
  return absl::OkStatus();
}

double Mel(double hertz) { return 1127 * std::log1p(hertz / 700); }

// Triangular filters, evenly spaced in mels, each of which ends at its neighbours' peaks. The two
// frequency limits count as the first and the last peak, and have no filters.
class MelCepstrum {
 public:
  MelCepstrum(const KernelContext& c, int32_t sample_rate)
      : sample_rate_(sample_rate), bands_(c.attr("filterbank_channel_count").integer()) {
    const double lower = c.attr("lower_frequency_limit").real(),
                 upper = c.attr("upper_frequency_limit").real();
    const auto highest_bin = static_cast<double>(c.input(0).dim(2) - 1);
    const double bin_width = 0.5 * sample_rate / highest_bin, last = std::floor(upper / bin_width);
    // TensorFlow gives zeros for a spectrogram that stops short of the upper limit.
    if (last > highest_bin) return;
    const double spacing = (Mel(upper) - Mel(lower)) / static_cast<double>(bands_ + 1);
    for (auto bin = static_cast<int64_t>(1.5 + lower / bin_width);
         bin <= static_cast<int64_t>(last); ++bin) {
      const double position = (Mel(static_cast<double>(bin) * bin_width) - Mel(lower)) / spacing;
      const int64_t peak = std::clamp<int64_t>(static_cast<int64_t>(position), 0, bands_);
      taps_.push_back({bin, peak, position - static_cast<double>(peak)});
    }

    const double norm = std::sqrt(2 / static_cast<double>(bands_));
    for (int64_t i = 0; i < 4 * bands_; ++i)
      cosines_.push_back(norm * RootOfUnity(i, 4 * bands_).real());
  }

  int32_t sample_rate() const { return sample_rate_; }

  void Compute(const float* powers, std::span<float> coefficients,
               std::vector<double>& peaks) const {
    if (cosines_.empty()) return std::fill(coefficients.begin(), coefficients.end(), 0);
    peaks.assign(bands_ + 2, 0);
    for (const auto [bin, peak, beyond] : taps_) {
      const double magnitude = std::sqrt(static_cast<double>(powers[bin]));
      peaks[peak] += magnitude * (1 - beyond);
      peaks[peak + 1] += magnitude * beyond;
    }
    for (double& energy : peaks) energy = std::log(std::max(energy, 1e-12));
    // A discrete cosine transform of type II.
    for (int64_t k = 0; k < std::ssize(coefficients); ++k) {
      double sum = 0;
      for (int64_t band = 1, angle = k; band <= bands_; ++band, angle += 2 * k) {
        if (angle >= 4 * bands_) angle -= 4 * bands_;
        sum += cosines_[angle] * peaks[band];
      }
      coefficients[k] = static_cast<float>(sum);
    }
  }

 private:
  // A bin of the spectrogram lies a fraction `beyond` of the way from one peak to the next.
  struct Tap {
    int64_t bin, peak;
    double beyond;
  };

  int32_t sample_rate_;
  int64_t bands_;
  std::vector<Tap> taps_;
  std::vector<double> cosines_;  // Of one full turn.
};

absl::Status Mfcc(KernelContext& c) {
  const int32_t sample_rate = c.input(1).scalar<int32_t>();
  if (sample_rate <= 0) return InvalidArgument("sample_rate %d must be positive", sample_rate);
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  auto& cepstrum = c.state<std::optional<MelCepstrum>>();
  if (!cepstrum.has_value() || cepstrum->sample_rate() != sample_rate)
    cepstrum.emplace(c, sample_rate);
  const int64_t bins = c.input(0).dim(2), width = out.dim(2);
  std::vector<double> scratch;
  for (int64_t frame = 0; frame < out.size() / width; ++frame)
    cepstrum->Compute(c.input(0).data<float>() + frame * bins,
                      out.flat<float>().subspan(frame * width, width), scratch);
  return absl::OkStatus();
}

}  // namespace

void RegisterSpectrumKernels(KernelRegistry& kernels) {
  kernels.Add("AudioSpectrogram", AudioSpectrogram);
  kernels.Add("Mfcc", Mfcc);
}

}  // namespace runnel
