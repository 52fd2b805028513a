#include <algorithm>

// Eigen would rather have an SVD's options as template arguments, at one instantiation each.
#define EIGEN_NO_DEPRECATED_WARNING

#include "Eigen/Eigenvalues"
#include "Eigen/QR"
#include "Eigen/SVD"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/linalg/family.h"
#include "kernels/cpu/linalg/matrix_task.h"

namespace runnel {
namespace {

constexpr unsigned kThinVectors = Eigen::ComputeThinU | Eigen::ComputeThinV;
constexpr unsigned kFullVectors = Eigen::ComputeFullU | Eigen::ComputeFullV;

template <typename T>
absl::Status Qr(MatrixTask& task) {
  const Matrix<T> a = task.Read<T>(0);
  const int64_t inner = task.flag("full_matrices") ? a.rows() : std::min(a.rows(), a.cols());
  Matrix<T> q = Matrix<T>::Identity(a.rows(), inner);
  if (a.size() > 0) {
    const Eigen::HouseholderQR<Matrix<T>> qr(a);
    qr.householderQ().applyThisOnTheLeft(q);
    task.Write<T>(1, qr.matrixQR().topRows(inner).template triangularView<Eigen::Upper>());
  }
  task.Write(0, q);
  return absl::OkStatus();
}

template <typename T>
absl::Status SelfAdjointEig(MatrixTask& task) {
  const bool wants_vectors = task.flag("compute_v");
  const Eigen::SelfAdjointEigenSolver<Matrix<T>> solver(
      task.Read<T>(0), wants_vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success)
    return InvalidArgument("the eigenvalues did not converge; the matrix may not be finite");
  task.Write<double>(0, solver.eigenvalues());
  if (wants_vectors) task.Write(1, solver.eigenvectors());
  return absl::OkStatus();
}

template <typename T>
absl::Status Svd(MatrixTask& task) {
  const Matrix<T> a = task.Read<T>(0);
  if (a.size() == 0) {
    task.Write<T>(1, Matrix<T>::Identity(a.rows(), a.rows()));
    task.Write<T>(2, Matrix<T>::Identity(a.cols(), a.cols()));
    return absl::OkStatus();
  }
  const unsigned vectors = !task.flag("compute_uv")     ? 0
                           : task.flag("full_matrices") ? kFullVectors
                                                        : kThinVectors;
  const Eigen::BDCSVD<Matrix<T>> svd(a, vectors);
  if (svd.info() != Eigen::Success) {
    task.WriteNans();
    return absl::OkStatus();
  }
  task.Write<double>(0, svd.singularValues());
  if (vectors != 0) {
    task.Write(1, svd.matrixU());
    task.Write(2, svd.matrixV());
  }
  return absl::OkStatus();
}

// The SVD serves both of the op's methods. The "fast" one takes a regularizer, and needs it unless
// the rank is full; the other gives the least of the best solutions.
template <typename T>
absl::Status LeastSquares(MatrixTask& task) {
  const double asked = task.context().input(2).scalar<double>();
  if (!(asked >= 0)) return InvalidArgument("l2_regularizer %g must not be negative", asked);
  const double regularizer = task.flag("fast") ? asked : 0;
  const Matrix<T> a = task.Read<T>(0), b = task.Read<T>(1);
  if (a.size() == 0) {
    task.Write<T>(0, Matrix<T>::Zero(a.cols(), b.cols()));
    return absl::OkStatus();
  }
  const Eigen::BDCSVD<Matrix<T>> svd(a, kThinVectors);
  if (svd.info() != Eigen::Success) {
    task.WriteNans();
    return absl::OkStatus();
  }
  const auto& values = svd.singularValues();
  const double noise = values(0) * static_cast<double>(values.size()) * task.epsilon();
  Matrix<T> projected = Matrix<T>(svd.matrixU().adjoint()) * b;
  for (int64_t i = 0; i < values.size(); ++i) {
    const bool is_lost = regularizer == 0 && values(i) <= noise;
    if (is_lost && task.flag("fast"))
      return InvalidArgument("the matrix is rank deficient; raise l2_regularizer or unset fast");
    projected.row(i) *= is_lost ? 0 : 1 / (values(i) + regularizer / values(i));
  }
  task.Write<T>(0, svd.matrixV() * projected);
  return absl::OkStatus();
}

}  // namespace

void RegisterOrthogonalKernels(KernelRegistry& kernels) {
  AddMatrixKernel(kernels, "Qr", Qr<double>, Qr<Complex128>);
  AddMatrixKernel(kernels, "SelfAdjointEigV2", SelfAdjointEig<double>, SelfAdjointEig<Complex128>);
  AddMatrixKernel(kernels, "Svd", Svd<double>, Svd<Complex128>);
  AddMatrixKernel(kernels, "MatrixSolveLs", LeastSquares<double>, LeastSquares<Complex128>);
}

}  // namespace runnel
