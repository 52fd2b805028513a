#include "kernels/cpu/signal/axis_transform.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"

namespace runnel {
namespace {

// Sequences are transformed this many at a time, unless they would then outgrow the cache.
constexpr int64_t kLanes = 16;
constexpr int64_t kLongestInLanes = 4096;

// Where some of a tensor's lines along one axis are, counted in real numbers.
class Lines {
 public:
  // One plane of Sequences has `count` elements in each line, `stride` apart from `offset` on.
  struct Plane {
    int64_t offset, stride, count;
  };

  Lines(const Tensor& tensor, int axis, bool pairs_samples, int64_t first, int64_t lanes)
      : lanes_(lanes) {
    const int64_t size = tensor.dim(axis), inner = tensor.shape().ElementsFrom(axis + 1);
    const int64_t parts = kComplexTypes.contains(tensor.dtype()) ? 2 : 1;
    for (int64_t j = 0; j < lanes; ++j)
      starts_[j] = ((first + j) / inner * size * inner + (first + j) % inner) * parts;
    if (parts == 2) {
      real_ = {0, 2 * inner, size}, imaginary_ = {1, 2 * inner, size};
    } else if (pairs_samples) {
      real_ = {0, 2 * inner, size - size / 2}, imaginary_ = {inner, 2 * inner, size / 2};
    } else {
      real_ = {0, inner, size}, imaginary_ = {};
    }
  }

  // Cuts the lines to `count` elements, or pads them.
  template <typename T>
  void Load(const T* tensor, Sequences<T> to, int64_t count) const {
    for (const auto& [plane, values] : {std::pair{real_, to.real}, {imaginary_, to.imaginary}}) {
      const int64_t present = std::min(count, plane.count);
      ForEach(plane, present, [&](int64_t packed, int64_t at) { values[packed] = tensor[at]; });
      std::fill(values + present * lanes_, values + count * lanes_, 0);
    }
  }

  template <typename T>
  void Store(Sequences<T> from, T scale, T* tensor) const {
    for (const auto& [plane, values] : {std::pair{real_, from.real}, {imaginary_, from.imaginary}})
      ForEach(plane, plane.count,
              [&](int64_t packed, int64_t at) { tensor[at] = values[packed] * scale; });
  }

 private:
  // Goes in tiles, since the lines' addresses tend to compete for the same places in the cache.
  template <typename Visitor>
  void ForEach(const Plane& plane, int64_t count, Visitor visit) const {
    constexpr int64_t kTile = 32;
    for (int64_t begin = 0; begin < count; begin += kTile) {
      for (int64_t j = 0; j < lanes_; ++j) {
        const int64_t start = starts_[j] + plane.offset, end = std::min(begin + kTile, count);
        for (int64_t i = begin; i < end; ++i) visit(i * lanes_ + j, start + i * plane.stride);
      }
    }
  }

  std::array<int64_t, kLanes> starts_ = {};
  int64_t lanes_;
  Plane real_, imaginary_;
};

}  // namespace

template <typename T>
AxisTransform<T>::AxisTransform(const FourierPass& pass)
    : pass_(pass),
      pairs_samples_(pass.is_real && pass.length % 2 == 0),
      fft_(pairs_samples_ ? pass.length / 2 : pass.length) {
  for (int64_t k = 0; pairs_samples_ && k <= fft_.length(); ++k) {
    const std::complex<T> root(RootOfUnity(k, pass.length));
    pairing_factors_.emplace_back(root.imag(), pass.is_inverse ? root.real() : -root.real());
  }
}

// Turns the spectrum of the paired samples into that of the signal, or back, and doubles it. Each
// bin and the conjugate of its mirror image tell the even samples' share from the odd ones'.
template <typename T>
void AxisTransform<T>::ConvertPairedSpectrum(FftBuffers<T>& buffers) const {
  const auto [from, to, lanes] = buffers;
  const int64_t half = fft_.length();
  for (int64_t k = 0; k <= half; ++k) {
    const T cosine = pairing_factors_[k].real(), sine = pairing_factors_[k].imag();
    const int64_t bin = k * lanes, mirror = (half - k) * lanes;
    RUNNEL_ELEMENTS_ARE_INDEPENDENT
    for (int64_t j = 0; j < lanes; ++j) {
      const T a = from.real[bin + j], b = from.imaginary[bin + j];
      const T x = from.real[mirror + j], y = from.imaginary[mirror + j];
      to.real[bin + j] = (a + x) + (cosine * (a - x) - sine * (b + y));
      to.imaginary[bin + j] = (b - y) + (cosine * (b + y) + sine * (a - x));
    }
  }
  std::swap(buffers.data, buffers.spare);
}

// Supplies the bins that the spectrum of a real signal leaves out.
template <typename T>
void AxisTransform<T>::MirrorSpectrum(const FftBuffers<T>& buffers) const {
  const auto [data, spare, lanes] = buffers;
  for (int64_t k = 1; 2 * k < pass_.length; ++k) {
    for (int64_t j = 0; j < lanes; ++j)
      data.Set((pass_.length - k) * lanes + j, std::conj(data.Get(k * lanes + j)));
  }
}

template <typename T>
void AxisTransform<T>::Transform(FftBuffers<T>& buffers) const {
  const int64_t lanes = buffers.lanes, last_bin = fft_.length() * lanes;
  if (!pass_.is_inverse) {
    fft_.Forward(buffers);
    if (!pairs_samples_) return;
    for (T* plane : {buffers.data.real, buffers.data.imaginary})
      std::copy_n(plane, lanes, plane + last_bin);
    return ConvertPairedSpectrum(buffers);
  }
  // A bin that is its own mirror image can only be real.
  if (pass_.is_real) std::fill_n(buffers.data.imaginary, lanes, 0);
  if (pairs_samples_) {
    std::fill_n(buffers.data.imaginary + last_bin, lanes, 0);
    ConvertPairedSpectrum(buffers);
  } else if (pass_.is_real) {
    MirrorSpectrum(buffers);
  }
  fft_.Backward(buffers);
}

template <typename T>
absl::Status AxisTransform<T>::Run(const Tensor& in, Tensor& out, KernelContext& c) const {
  const int64_t lines = in.size() / in.dim(pass_.axis), capacity = fft_.capacity();
  const int64_t most_lanes = capacity > kLongestInLanes ? 1 : std::min(lines, kLanes);
  const int64_t plane = RoundUp((capacity + 1) * most_lanes, kLanes),
                groups = CeilDiv(lines, most_lanes);
  const int64_t loaded = pass_.is_real && pass_.is_inverse ? pass_.length / 2 + 1 : fft_.length();
  const T scale = pass_.is_inverse ? 1 / static_cast<T>(pass_.length) : pairs_samples_ ? T{0.5} : 1;
  Scratch scratch(c.buffers());
  RETURN_IF_ERROR(scratch.Allocate(kDataTypeOf<T>, {c.workers().size(), 4, plane}));
  const double nanoseconds = 5 * static_cast<double>(lines) * static_cast<double>(capacity);
  ParallelTasks(c.workers(), groups, nanoseconds, [&](int64_t group, int worker) {
    const int64_t first = group * most_lanes, lanes = std::min(most_lanes, lines - first);
    T* memory = scratch->data<T>() + plane * 4 * worker;
    FftBuffers<T> buffers = {
        {memory, memory + plane}, {memory + 2 * plane, memory + 3 * plane}, lanes};
    Lines(in, pass_.axis, pairs_samples_, first, lanes).Load(in.data<T>(), buffers.data, loaded);
    Transform(buffers);
    Lines(out, pass_.axis, pairs_samples_, first, lanes).Store(buffers.data, scale, out.data<T>());
  });
  return absl::OkStatus();
}

template class AxisTransform<float>;
template class AxisTransform<double>;

}  // namespace runnel
