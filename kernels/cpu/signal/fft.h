#ifndef RUNNEL_KERNELS_CPU_SIGNAL_FFT_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_FFT_H_

#include <complex>
#include <cstdint>
#include <vector>

namespace runnel {

// Complex sequences side by side, so that each fills one lane of a vector. Element i of sequence j
// is at i * lanes + j in both planes.
template <typename T>
struct Sequences {
  std::complex<T> Get(int64_t at) const { return {real[at], imaginary[at]}; }
  void Set(int64_t at, std::complex<T> value) const {
    real[at] = value.real();
    imaginary[at] = value.imag();
  }

  T* real;
  T* imaginary;
};

// Steps that cannot work in place write to `spare`, and then exchange it with `data`.
template <typename T>
struct FftBuffers {
  Sequences<T> data, spare;
  int64_t lanes;
};

// exp(-2 pi i k / n), which is exact at the quarter turns.
std::complex<double> RootOfUnity(int64_t k, int64_t n);

// The discrete Fourier transform of one positive length, in O(n log n). T is float or double.
template <typename T>
class Fft {
 public:
  explicit Fft(int64_t length);

  int64_t length() const { return length_; }
  // How many elements the buffers must have for each sequence.
  int64_t capacity() const { return std::ssize(roots_); }

  void Forward(FftBuffers<T>& buffers) const;
  // Does not divide by the length.
  void Backward(FftBuffers<T>& buffers) const;

 private:
  // The transform of capacity() elements.
  void RunStages(FftBuffers<T>& buffers) const;

  int64_t length_;
  std::vector<int> radices_;
  std::vector<std::complex<T>> roots_;
  // A length with a large prime factor goes by Bluestein's algorithm: a longer convolution with a
  // chirp. Both are empty otherwise.
  std::vector<std::complex<T>> chirp_, chirp_spectrum_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_FFT_H_
