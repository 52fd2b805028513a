#ifndef RUNNEL_FRAMEWORK_OPS_XLA_LINALG_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_LINALG_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "framework/ops/xla/value.h"

// Linear algebra on the matrices in the last two axes, and Fourier transforms. As in XLA and JAX, a
// matrix that cannot be factored gives NaN and no error.
namespace runnel::xla {

// Fails unless `x` is a batch of matrices. The functions that return no status need that.
absl::Status CheckMatrices(const Value& x);
// Returns the dimensions before the last two, and then `member`.
Dims BatchOf(const Value& matrices, const Dims& member = {});
Value TransposeMatrices(const Value& x);
Value Adjoint(const Value& x);

struct TriangularSystem {
  bool is_left = true;  // The unknown is x in op(a) x = b, and otherwise in x op(a) = b.
  bool is_lower = true;
  bool has_unit_diagonal = false;
  bool transposes = false, conjugates = false;  // What op does.
};
absl::StatusOr<Value> TriangularSolve(const Value& a, const Value& b,
                                      const TriangularSystem& system);

Value Cholesky(const Value& a, bool is_lower);
// Returns the eigenvalues in ascending order, and the eigenvectors, from one triangle of `a`.
Values SelfAdjointEig(const Value& a, bool is_lower);
// Returns s, u and v, such that a = u diag(s) v*.
Values Svd(const Value& a, bool is_full);
// LAPACK's sytrd: the reflectors, the diagonal, the off-diagonal and the reflectors' scales.
Values Tridiagonalize(const Value& a, bool is_lower);

// In the order of StableHLO's enumerators.
enum class FftType : uint8_t { kForward, kInverse, kRealToComplex, kComplexToReal };
// Transforms the last axes, one for each of `lengths`.
absl::StatusOr<Value> Fft(const Value& x, FftType type, const Ints& lengths);

// Returns the next state of a generator, and random bits. `algorithm` is XlaRngBitGenerator's.
Values RandomBits(const Value& state, int64_t algorithm, DataType dtype, const Dims& dims);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_LINALG_H_
