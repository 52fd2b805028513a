#ifndef RUNNEL_KERNELS_CPU_SIGNAL_AXIS_TRANSFORM_H_
#define RUNNEL_KERNELS_CPU_SIGNAL_AXIS_TRANSFORM_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "framework/execution/kernel.h"
#include "framework/ops/signal/fourier_ops.h"
#include "kernels/cpu/signal/fft.h"

namespace runnel {

// Carries out a FourierPass on tensors whose numbers, or their parts, are float or double.
template <typename T>
class AxisTransform {
 public:
  explicit AxisTransform(const FourierPass& pass);

  // Neither tensor is empty, and `out` has the pass's shape.
  absl::Status Run(const Tensor& in, Tensor& out, KernelContext& c) const;

 private:
  void Transform(FftBuffers<T>& buffers) const;
  void ConvertPairedSpectrum(FftBuffers<T>& buffers) const;
  void MirrorSpectrum(const FftBuffers<T>& buffers) const;

  FourierPass pass_;
  // A real signal of even length is transformed as half as many complex numbers.
  bool pairs_samples_;
  Fft<T> fft_;
  std::vector<std::complex<T>> pairing_factors_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SIGNAL_AXIS_TRANSFORM_H_
