#ifndef RUNNEL_KERNELS_CPU_LINALG_MATRIX_TASK_H_
#define RUNNEL_KERNELS_CPU_LINALG_MATRIX_TASK_H_

#include <cstdint>
#include <limits>
#include <string_view>

#include "Eigen/Core"
#include "absl/status/status.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/math/complex.h"

namespace runnel {

// Eigen is slow to compile, so T is only ever double or Complex128, and a vector is a matrix too.
template <typename T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

// One member of a MatrixBatch. Its matrices are converted as they are read and written.
class MatrixTask {
 public:
  MatrixTask(KernelContext& c, int64_t index) : c_(c), index_(index) {}

  const KernelContext& context() const { return c_; }
  bool flag(std::string_view name) const { return c_.attr(name).boolean(); }
  bool is_complex() const { return kComplexTypes.contains(c_.input(0).dtype()); }
  // Of the inputs' own dtype.
  double epsilon() const;

  template <typename T>
  Matrix<T> Read(int input) const;
  // The first input, or its adjoint if the op's attribute asks for that.
  template <typename T>
  Matrix<T> ReadCoefficients() const;

  // `value` must have as many elements as the task's share of the output. A real output takes the
  // real parts.
  template <typename T>
  void Write(int output, const Matrix<T>& value);
  // Makes every element of the task's outputs NaN.
  void WriteNans();

 private:
  KernelContext& c_;
  int64_t index_;
};

// It is called only if there is something to write.
using MatrixFunction = absl::Status (*)(MatrixTask&);

// How the work grows with the size of the first input.
enum class Work : uint8_t { kCubic, kLinear };

void AddMatrixKernel(KernelRegistry& kernels, std::string_view op, MatrixFunction for_real,
                     MatrixFunction for_complex, Work work = Work::kCubic);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_LINALG_MATRIX_TASK_H_
