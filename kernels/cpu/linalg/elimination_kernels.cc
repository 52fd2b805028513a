#include <cmath>
#include <limits>
#include <utility>

#include "Eigen/Cholesky"
#include "Eigen/LU"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/linalg/family.h"
#include "kernels/cpu/linalg/matrix_task.h"

namespace runnel {
namespace {

// Both factors overwrite the matrix that they are made of.
template <typename T>
using Lu = Eigen::PartialPivLU<Eigen::Ref<Matrix<T>>>;
template <typename T>
using Llt = Eigen::LLT<Eigen::Ref<Matrix<T>>>;

template <typename T>
absl::Status CheckPivots(const Matrix<T>& factors) {
  if (factors.diagonal().cwiseAbs().minCoeff() > 0) return absl::OkStatus();
  return InvalidArgument("the matrix is not invertible");
}

template <typename T>
void Substitute(const Matrix<T>& triangle, bool is_lower, Matrix<T>& x) {
  if (is_lower) {
    triangle.template triangularView<Eigen::Lower>().solveInPlace(x);
  } else {
    triangle.template triangularView<Eigen::Upper>().solveInPlace(x);
  }
}

template <typename T>
absl::Status Cholesky(MatrixTask& task) {
  Matrix<T> a = task.Read<T>(0);
  if (Llt<T>(a).info() != Eigen::Success) a.fill(std::numeric_limits<double>::quiet_NaN());
  a.template triangularView<Eigen::StrictlyUpper>().setZero();
  task.Write(0, a);
  return absl::OkStatus();
}

// Murray, "Differentiation of the Cholesky decomposition".
absl::Status CholeskyGrad(MatrixTask& task) {
  Matrix<double> upper = task.Read<double>(0).transpose();
  upper.triangularView<Eigen::StrictlyLower>().setZero();
  Matrix<double> x = upper * task.Read<double>(1);
  x.triangularView<Eigen::StrictlyUpper>().setZero();
  x.diagonal() /= 2;
  Substitute(upper, /*is_lower=*/false, x);
  x.transposeInPlace();
  Substitute(upper, /*is_lower=*/false, x);
  task.Write<double>(0, (x + x.transpose()) / 2);
  return absl::OkStatus();
}

template <typename T>
absl::Status Factor(MatrixTask& task) {
  Matrix<T> a = task.Read<T>(0);
  const Lu<T> lu(a);
  RETURN_IF_ERROR(CheckPivots(a));
  Matrix<double> sources(a.rows(), 1);
  for (int row = 0; row < a.rows(); ++row) sources(lu.permutationP().indices()(row)) = row;
  task.Write(0, a);
  task.Write(1, sources);
  return absl::OkStatus();
}

// Without a right-hand side, this gives the inverse.
template <typename T>
absl::Status Solve(MatrixTask& task) {
  Matrix<T> a = task.ReadCoefficients<T>();
  const Lu<T> lu(a);
  RETURN_IF_ERROR(CheckPivots(a));
  const Matrix<T> rhs =
      task.context().num_inputs() > 1 ? task.Read<T>(1) : Matrix<T>::Identity(a.rows(), a.rows());
  Matrix<T> x = lu.permutationP() * rhs;
  a.template triangularView<Eigen::UnitLower>().solveInPlace(x);
  Substitute(a, /*is_lower=*/false, x);
  task.Write(0, x);
  return absl::OkStatus();
}

template <typename T>
absl::Status TriangularSolve(MatrixTask& task) {
  Matrix<T> x = task.Read<T>(1);
  Substitute(task.ReadCoefficients<T>(), task.flag("lower") != task.flag("adjoint"), x);
  task.Write(0, x);
  return absl::OkStatus();
}

// The determinant's sign, and the logarithm of its magnitude.
template <typename T>
std::pair<T, double> SplitDeterminant(Matrix<T> a) {
  if (a.size() == 0) return {1, 0};
  T sign = static_cast<double>(Lu<T>(a).permutationP().determinant());
  double logarithm = 0;
  for (int64_t i = 0; i < a.rows(); ++i) {
    const double magnitude = std::abs(a(i, i));
    sign *= a(i, i) / magnitude;
    logarithm += std::log(magnitude);
  }
  if (std::isfinite(logarithm)) return {sign, logarithm};
  return {0, logarithm > 0 ? logarithm : -std::numeric_limits<double>::infinity()};
}

template <typename T>
absl::Status Determinant(MatrixTask& task) {
  const auto [sign, logarithm] = SplitDeterminant(task.Read<T>(0));
  task.Write<T>(0, Matrix<T>::Constant(1, 1, sign * std::exp(logarithm)));
  return absl::OkStatus();
}

template <typename T>
absl::Status LogDeterminant(MatrixTask& task) {
  const auto [sign, logarithm] = SplitDeterminant(task.Read<T>(0));
  task.Write<T>(0, Matrix<T>::Constant(1, 1, sign));
  task.Write<T>(1, Matrix<T>::Constant(1, 1, logarithm));
  return absl::OkStatus();
}

}  // namespace

void RegisterEliminationKernels(KernelRegistry& kernels) {
  AddMatrixKernel(kernels, "Cholesky", Cholesky<double>, Cholesky<Complex128>);
  AddMatrixKernel(kernels, "CholeskyGrad", CholeskyGrad, nullptr);
  AddMatrixKernel(kernels, "Lu", Factor<double>, Factor<Complex128>);
  for (const char* op : {"MatrixInverse", "MatrixSolve"})
    AddMatrixKernel(kernels, op, Solve<double>, Solve<Complex128>);
  AddMatrixKernel(kernels, "MatrixTriangularSolve", TriangularSolve<double>,
                  TriangularSolve<Complex128>);
  AddMatrixKernel(kernels, "MatrixDeterminant", Determinant<double>, Determinant<Complex128>);
  AddMatrixKernel(kernels, "LogMatrixDeterminant", LogDeterminant<double>,
                  LogDeterminant<Complex128>);
}

}  // namespace runnel
