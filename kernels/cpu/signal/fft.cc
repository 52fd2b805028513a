// This FFT is written here because Eigen's, the only one in the pinned environment, falls short:
// its FFT module takes O(n^2) for a prime length, and neither that nor its Tensor FFT vectorizes
// across a batch.

#include "kernels/cpu/signal/fft.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>
#include <type_traits>
#include <utility>

#include "framework/platform/dispatch.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

// Unlike std::complex, this comes apart into scalars early enough for loops to vectorize.
template <typename T>
struct Point {
  RUNNEL_LOOP Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  RUNNEL_LOOP Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  RUNNEL_LOOP Point operator*(T factor) const { return {x * factor, y * factor}; }
  RUNNEL_LOOP Point operator*(Point other) const {
    return {x * other.x - y * other.y, x * other.y + y * other.x};
  }
  RUNNEL_LOOP Point TimesI() const { return {-y, x}; }

  T x, y;
};

// The transform of a few points. `roots` are those of unity, of the same order.
template <typename T, size_t kRadix>
RUNNEL_LOOP std::array<Point<T>, kRadix> Butterfly(const std::array<Point<T>, kRadix>& a,
                                                   const std::array<Point<T>, kRadix>& roots) {
  if constexpr (kRadix == 2) {
    return {a[0] + a[1], a[0] - a[1]};
  } else if constexpr (kRadix == 4) {
    const Point<T> even = a[0] + a[2], odd = a[1] + a[3], across = a[0] - a[2],
                   turned = (a[1] - a[3]).TimesI();
    return {even + odd, across - turned, even - odd, across + turned};
  } else {
    // Opposite points have conjugate factors, and so share their products.
    std::array<Point<T>, kRadix> result = {a[0]};
#pragma unroll
    for (size_t k = 1; k <= kRadix / 2; ++k) {
      result[0] = result[0] + (a[k] + a[kRadix - k]);
      Point<T> cosines = a[0], sines = {};
#pragma unroll
      for (size_t j = 1; j <= kRadix / 2; ++j) {
        cosines = cosines + (a[j] + a[kRadix - j]) * roots[j * k % kRadix].x;
        sines = sines + (a[j] - a[kRadix - j]) * roots[j * k % kRadix].y;
      }
      result[k] = cosines + sines.TimesI();
      result[kRadix - k] = cosines - sines.TimesI();
    }
    return result;
  }
}

// One stage of Stockham's algorithm, which needs no reordering at the end. The stages before it
// have cut each sequence into `pieces`, which lie side by side just as the lanes do.
template <typename T, size_t kRadix>
struct Stage {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(FftBuffers<T> buffers, int64_t pieces,
                              std::span<const std::complex<T>> roots) {
    const auto [from, to, lanes] = buffers;
    const int64_t run = pieces * lanes, part = roots.size() / kRadix, gap = part * lanes;
    const auto powers = [&](int64_t step) {
      std::array<Point<T>, kRadix> points;
      for (size_t k = 0; k < kRadix; ++k)
        points[k] = {roots[k * step].real(), roots[k * step].imag()};
      return points;
    };
    const std::array<Point<T>, kRadix> own_roots = powers(part);
    for (int64_t step = 0; step < part; step += pieces) {
      const std::array<Point<T>, kRadix> twiddles = powers(step);
      const int64_t first = step * lanes;
#pragma clang loop vectorize(assume_safety) interleave(disable) unroll(disable)
      for (int64_t i = 0; i < run; ++i) {
        std::array<Point<T>, kRadix> a;
#pragma unroll
        for (size_t k = 0; k < kRadix; ++k)
          a[k] = {from.real[first + k * gap + i], from.imaginary[first + k * gap + i]};
        a = Butterfly(a, own_roots);
#pragma unroll
        for (size_t k = 0; k < kRadix; ++k) {
          const Point<T> result = k == 0 ? a[k] : a[k] * twiddles[k];
          to.real[first * kRadix + k * run + i] = result.x;
          to.imaginary[first * kRadix + k * run + i] = result.y;
        }
      }
    }
  }
};

template <typename T, size_t kRadix>
auto StageLoop() {
  if constexpr (std::is_same_v<T, float>) {
    return Vectorized<Stage<T, kRadix>>();
  } else {
    return Portable<Stage<T, kRadix>>();
  }
}

template <typename T>
auto StageLoop(int radix) {
  switch (radix) {
    case 2:
      return StageLoop<T, 2>();
    case 3:
      return StageLoop<T, 3>();
    case 4:
      return StageLoop<T, 4>();
    case 5:
      return StageLoop<T, 5>();
    default:
      return StageLoop<T, 7>();
  }
}

// Returns the factor of `length` that no stage can take.
int64_t Factorize(int64_t length, std::vector<int>& radices) {
  radices.clear();
  for (const int radix : {4, 2, 3, 5, 7}) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return length;
}

template <typename T>
void Modulate(const FftBuffers<T>& buffers, const std::vector<std::complex<T>>& factors) {
  int64_t at = 0;
  for (const std::complex<T> factor : factors) {
    for (const int64_t end = at + buffers.lanes; at < end; ++at)
      buffers.data.Set(at, ComplexMul::Apply(buffers.data.Get(at), factor));
  }
}

// Between two of these, a forward transform is a backward one.
template <typename T>
void ExchangeParts(FftBuffers<T>& buffers) {
  std::swap(buffers.data.real, buffers.data.imaginary);
}

}  // namespace

std::complex<double> RootOfUnity(int64_t k, int64_t n) {
  constexpr std::array<Complex128, 4> kQuarterTurns = {{{1, 0}, {0, -1}, {-1, 0}, {0, 1}}};
  const double rest = static_cast<double>(4 * k % n) / static_cast<double>(n);
  return ComplexMul::Apply(kQuarterTurns[4 * k / n % 4],
                           std::polar(1.0, -std::numbers::pi / 2 * rest));
}

template <typename T>
Fft<T>::Fft(int64_t length) : length_(length) {
  int64_t size = length;
  if (Factorize(length, radices_) > 1) {
    size = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * length - 1)));
    Factorize(size, radices_);
  }
  roots_.reserve(size);
  for (int64_t k = 0; k < size; ++k) roots_.emplace_back(RootOfUnity(k, size));
  if (size == length) return;

  std::vector<T> planes(4 * size);
  T* memory = planes.data();
  FftBuffers<T> filter = {{memory, memory + size}, {memory + 2 * size, memory + 3 * size}, 1};
  for (int64_t k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
    const std::complex<T> tap =
        std::conj(chirp_.emplace_back(RootOfUnity(square, 2 * length))) / static_cast<T>(size);
    filter.data.Set(k, tap);
    filter.data.Set((size - k) % size, tap);
  }
  RunStages(filter);
  for (int64_t k = 0; k < size; ++k) chirp_spectrum_.push_back(filter.data.Get(k));
}

template <typename T>
void Fft<T>::RunStages(FftBuffers<T>& buffers) const {
  int64_t pieces = 1;
  for (const int radix : radices_) {
    StageLoop<T>(radix)(buffers, pieces, roots_);
    std::swap(buffers.data, buffers.spare);
    pieces *= radix;
  }
}

template <typename T>
void Fft<T>::Forward(FftBuffers<T>& buffers) const {
  if (chirp_.empty()) return RunStages(buffers);
  Modulate(buffers, chirp_);
  for (T* plane : {buffers.data.real, buffers.data.imaginary})
    std::fill(plane + length_ * buffers.lanes, plane + capacity() * buffers.lanes, 0);
  RunStages(buffers);
  Modulate(buffers, chirp_spectrum_);
  ExchangeParts(buffers);
  RunStages(buffers);
  ExchangeParts(buffers);
  Modulate(buffers, chirp_);
}

template <typename T>
void Fft<T>::Backward(FftBuffers<T>& buffers) const {
  ExchangeParts(buffers);
  Forward(buffers);
  ExchangeParts(buffers);
}

template class Fft<float>;
template class Fft<double>;

}  // namespace runnel
