#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/linalg/family.h"
#include "kernels/cpu/linalg/matrix_task.h"

namespace runnel {
namespace {

template <typename T>
void AddRow(Matrix<T>& to, int64_t row, T factor, const Matrix<T>& from, int64_t from_row) {
  for (int64_t j = 0; j < to.cols(); ++j) to(row, j) += factor * from(from_row, j);
}

template <typename T>
absl::Status TridiagonalMatMul(MatrixTask& task) {
  const Matrix<T> above = task.Read<T>(0), main = task.Read<T>(1), below = task.Read<T>(2),
                  x = task.Read<T>(3);
  Matrix<T> product = Matrix<T>::Zero(x.rows(), x.cols());
  for (int64_t i = 0; i < x.rows(); ++i) {
    AddRow(product, i, main(i), x, i);
    if (i > 0) AddRow(product, i, below(i), x, i - 1);
    if (i + 1 < x.rows()) AddRow(product, i, above(i), x, i + 1);
  }
  task.Write(0, product);
  return absl::OkStatus();
}

// A row of an upper triangle, from the diagonal on. Pivoting can fill a third element.
template <typename T>
using BandRow = std::array<T, 3>;

// Gaussian elimination, which is applied to `x` too. `diagonals` has the upper one first.
template <typename T>
std::vector<BandRow<T>> Triangulate(const Matrix<T>& diagonals, bool pivots, Matrix<T>& x) {
  const int64_t n = x.rows();
  const auto above = [&](int64_t i) { return i + 1 < n ? diagonals(0, i) : T{}; };
  std::vector<BandRow<T>> upper = {{diagonals(1, 0), above(0), T{}}};
  for (int64_t i = 1; i < n; ++i) {
    BandRow<T>& pivot = upper.back();
    BandRow<T> next = {diagonals(2, i), diagonals(1, i), above(i)};
    if (pivots && std::abs(next[0]) > std::abs(pivot[0])) {
      std::swap(pivot, next);
      x.row(i).swap(x.row(i - 1));
    }
    const T factor = pivot[0] == T{} ? T{} : next[0] / pivot[0];
    AddRow(x, i, -factor, x, i - 1);
    upper.push_back({next[1] - factor * pivot[1], next[2] - factor * pivot[2], T{}});
  }
  return upper;
}

// Replaces pivots of zero by a rounding error's worth, as inverse iteration wants.
template <typename T>
void Perturb(std::vector<BandRow<T>>& upper, double epsilon) {
  double largest = 0;
  for (const BandRow<T>& row : upper) {
    for (const T& element : row) largest = std::max<double>(largest, std::abs(element));
  }
  for (BandRow<T>& row : upper) {
    if (row[0] == T{}) row[0] = epsilon * (largest > 0 ? largest : 1);
  }
}

template <typename T>
absl::Status TridiagonalSolve(MatrixTask& task) {
  Matrix<T> x = task.Read<T>(1);
  std::vector<BandRow<T>> upper = Triangulate(task.Read<T>(0), task.flag("partial_pivoting"), x);
  if (task.flag("perturb_singular")) Perturb(upper, task.epsilon());
  for (int64_t i = x.rows() - 1; i >= 0; --i) {
    if (upper[i][0] == T{}) {
      task.WriteNans();
      return absl::OkStatus();
    }
    for (int64_t k = 1; k < 3 && i + k < x.rows(); ++k) AddRow(x, i, -upper[i][k], x, i + k);
    x.row(i) /= upper[i][0];
  }
  task.Write(0, x);
  return absl::OkStatus();
}

template <typename T>
absl::Status BandedTriangularSolve(MatrixTask& task) {
  const Matrix<T> bands = task.Read<T>(0);
  Matrix<T> x = task.Read<T>(1);
  const bool is_lower = task.flag("lower"), is_adjoint = task.flag("adjoint");
  // Each column of `bands` holds one row of the matrix, from right to left.
  const auto stored = [&](int64_t i, int64_t j) {
    return bands(i - j + (is_lower ? 0 : bands.rows() - 1), i);
  };
  const auto at = [&](int64_t i, int64_t j) -> T {
    return is_adjoint ? Eigen::numext::conj(stored(j, i)) : stored(i, j);
  };
  const int64_t step = is_lower != is_adjoint ? 1 : -1;
  for (int64_t done = 0, i = step > 0 ? 0 : x.rows() - 1; done < x.rows(); ++done, i += step) {
    for (int64_t k = 1; k < bands.rows() && k <= done; ++k)
      AddRow(x, i, -at(i, i - k * step), x, i - k * step);
    x.row(i) /= at(i, i);
  }
  task.Write(0, x);
  return absl::OkStatus();
}

}  // namespace

void RegisterBandKernels(KernelRegistry& kernels) {
  AddMatrixKernel(kernels, "TridiagonalMatMul", TridiagonalMatMul<double>,
                  TridiagonalMatMul<Complex128>, Work::kLinear);
  AddMatrixKernel(kernels, "TridiagonalSolve", TridiagonalSolve<double>,
                  TridiagonalSolve<Complex128>, Work::kLinear);
  AddMatrixKernel(kernels, "BandedTriangularSolve", BandedTriangularSolve<double>,
                  BandedTriangularSolve<Complex128>, Work::kLinear);
}

}  // namespace runnel
