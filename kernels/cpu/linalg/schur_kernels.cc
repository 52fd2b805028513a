#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "Eigen/Eigenvalues"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/linalg/family.h"
#include "kernels/cpu/linalg/matrix_task.h"

namespace runnel {
namespace {

// A real matrix is treated as a complex one, whose Schur form is truly triangular.
using Square = Matrix<Complex128>;

// A power series in a matrix of this norm reaches full precision in so many terms.
constexpr double kSmallNorm = 0.125;
constexpr int kTerms = 18;
// More halvings or square roots than any finite matrix needs to get there.
constexpr int kMostReductions = 1100;

Square Product(const Square& a, const Square& b) { return a * b; }
Square IdentityLike(const Square& a) { return Square::Identity(a.rows(), a.cols()); }

absl::Status Eig(MatrixTask& task) {
  const bool wants_vectors = task.flag("compute_v");
  const Eigen::ComplexEigenSolver<Square> solver(task.Read<Complex128>(0), wants_vectors);
  if (solver.info() != Eigen::Success)
    return InvalidArgument("the eigenvalues did not converge; the matrix may not be finite");
  task.Write<Complex128>(0, solver.eigenvalues());
  if (wants_vectors) task.Write(1, solver.eigenvectors());
  return absl::OkStatus();
}

// The rest take an upper triangle, and give one.

// Bjoerck and Hammarling, "A Schur method for the square root of a matrix".
Square SquareRoot(Square t) {
  for (int64_t j = 0; j < t.cols(); ++j) {
    t(j, j) = std::sqrt(t(j, j));
    for (int64_t i = j - 1; i >= 0; --i) {
      t(i, j) /= t(i, i) + t(j, j);
      t.col(j).head(i) -= t.col(i).head(i) * t(i, j);
    }
  }
  return t;
}

// Takes square roots until the series of log(1 + x) converges fast.
Square Logarithm(Square t) {
  const Square one = IdentityLike(t);
  if ((t.diagonal().array() == 0.0).any()) return one * std::numeric_limits<double>::quiet_NaN();
  int roots = 0;
  for (; (t - one).norm() > kSmallNorm && roots < kMostReductions; ++roots) t = SquareRoot(t);
  const Square x = t - one;
  Square sum = Square::Zero(t.rows(), t.cols());
  for (int k = kTerms; k > 0; --k) sum = Product(x, one / static_cast<double>(k) - sum);
  return sum * std::ldexp(1.0, roots);
}

// Sums the series for a small fraction of the matrix, and squares the sum.
Square Exponential(Square t) {
  int halvings = 0;
  for (; t.norm() > kSmallNorm && halvings < kMostReductions; ++halvings) t /= 2;
  const Square one = IdentityLike(t);
  Square sum = one;
  for (int k = kTerms; k > 0; --k) sum = one + Product(t, sum) / static_cast<double>(k);
  for (; halvings > 0; --halvings) sum = Product(sum, sum);
  return sum;
}

absl::Status ApplyToSchurForm(MatrixTask& task, Square (*function)(Square)) {
  const Eigen::ComplexSchur<Square> schur(task.Read<Complex128>(0));
  if (schur.info() != Eigen::Success) {
    task.WriteNans();
    return absl::OkStatus();
  }
  const Square& u = schur.matrixU();
  const Square result = Product(Product(u, function(schur.matrixT())), u.adjoint());
  // A real matrix with a negative eigenvalue has no real root.
  if (!task.is_complex() && result.imag().norm() > 1e-6 * result.norm()) {
    task.WriteNans();
  } else {
    task.Write(0, result);
  }
  return absl::OkStatus();
}

template <Square (*kFunction)(Square)>
absl::Status Apply(MatrixTask& task) {
  return ApplyToSchurForm(task, kFunction);
}

}  // namespace

void RegisterSchurKernels(KernelRegistry& kernels) {
  AddMatrixKernel(kernels, "Eig", Eig, Eig);
  AddMatrixKernel(kernels, "MatrixSquareRoot", Apply<SquareRoot>, Apply<SquareRoot>);
  AddMatrixKernel(kernels, "MatrixExponential", Apply<Exponential>, Apply<Exponential>);
  AddMatrixKernel(kernels, "MatrixLogarithm", nullptr, Apply<Logarithm>);
}

}  // namespace runnel
