#include "framework/ops/xla/linalg.h"

#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/ops/typed_compositions.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/primitives.h"
#include "framework/ops/xla/rearrange.h"
#include "framework/ops/xla/reduction.h"

namespace runnel::xla {
namespace {

// For each element, its row less its column.
Value DepthBelowDiagonal(const Value& a) {
  Builder& b = a.builder();
  return Iota(b, DataType::kInt32, a.dims(), a.rank() - 2) -
         Iota(b, DataType::kInt32, a.dims(), a.rank() - 1);
}

Value IsInLowerTriangle(const Value& a) {
  const Value depth = DepthBelowDiagonal(a);
  return depth >= depth.Number(0);
}

Value Diagonal(const Value& a, const Dim& length) {
  return {a.builder(), a.builder().Add("MatrixDiagPart", {a.edge()}), BatchOf(a, {length})};
}

}  // namespace

absl::Status CheckMatrices(const Value& x) {
  if (x.rank() >= 2) return absl::OkStatus();
  return InvalidArgument("a batch of matrices needs two axes or more, unlike %v", x.shape());
}

Dims BatchOf(const Value& matrices, const Dims& member) {
  return Join({matrices.dims().begin(), matrices.dims().end() - 2}, member);
}

Value TransposeMatrices(const Value& x) {
  return Transpose(x, Join(AxisRange(0, x.rank() - 2), {x.rank() - 1, x.rank() - 2}));
}

Value Adjoint(const Value& x) { return Conjugate(TransposeMatrices(x)); }

absl::StatusOr<Value> TriangularSolve(const Value& a, const Value& b,
                                      const TriangularSystem& system) {
  RETURN_IF_ERROR(CheckMatrices(a));
  RETURN_IF_ERROR(CheckMatrices(b));
  Value matrix = system.conjugates ? Conjugate(a) : a;
  if (system.has_unit_diagonal) {
    const Value depth = DepthBelowDiagonal(a);
    matrix = Select(Equal(depth, depth.Number(0)), a.Number(1), matrix);
  }
  // The transpose of x op(a) = b has the unknown on the right.
  const bool flips = system.transposes == system.is_left;
  const Value sides = system.is_left ? b : TransposeMatrices(b);
  Builder& builder = a.builder();
  const Edge solution = builder.Add("MatrixTriangularSolve",
                                    EdgesOf({flips ? TransposeMatrices(matrix) : matrix, sides}),
                                    {{"lower", system.is_lower != flips}});
  const Value x(builder, solution, sides.dims());
  return system.is_left ? x : TransposeMatrices(x);
}

Value Cholesky(const Value& a, bool is_lower) {
  if (!is_lower) return TransposeMatrices(Cholesky(TransposeMatrices(a), true));
  return {a.builder(), a.builder().Add("Cholesky", {a.edge()}), a.dims()};
}

Values SelfAdjointEig(const Value& a, bool is_lower) {
  Builder& b = a.builder();
  const Value lower = is_lower ? a : Adjoint(a);
  const Value read = Select(IsInLowerTriangle(lower), lower, a.Number(0));
  // TensorFlow's op fails on a matrix that is not finite, so it gets zeros in its place.
  const Value is_finite =
      ReduceBy("All", Map("IsFinite", {Abs(read)}), AxisRange(a.rank() - 2, a.rank()));
  const auto where_finite = [&](const Value& x, double otherwise) {
    return Select(Broadcast(is_finite, x.dims(), AxisRange(0, is_finite.rank())), x,
                  x.Number(otherwise));
  };
  Node* eig = b.AddNode("SelfAdjointEigV2", {where_finite(read, 0).edge()});
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  return {where_finite(Real({b, eig->output(0), BatchOf(a, {a.dims().back()})}), kNan),
          where_finite({b, eig->output(1), a.dims()}, kNan)};
}

Values Svd(const Value& a, bool is_full) {
  Builder& b = a.builder();
  const Dim rows = a.dims().end()[-2], columns = a.dims().back(), least = Min(rows, columns);
  Node* svd = b.AddNode("Svd", {a.edge()}, {{"full_matrices", is_full}});
  return {Real({b, svd->output(0), BatchOf(a, {least})}),
          {b, svd->output(1), BatchOf(a, {rows, is_full ? rows : least})},
          {b, svd->output(2), BatchOf(a, {columns, is_full ? columns : least})}};
}

Values Tridiagonalize(const Value& a, bool is_lower) {
  if (!is_lower) {
    // The upper triangle of a matrix is the lower triangle of the matrix rotated by 180 degrees.
    Values parts = Tridiagonalize(Reverse(a, AxisRange(a.rank() - 2, a.rank())), true);
    for (Value& part : parts) part = Reverse(part, AxisRange(a.rank() - 2, part.rank()));
    return parts;
  }
  // The Hessenberg form of a self-adjoint matrix is tridiagonal.
  Builder& b = a.builder();
  const Dim n = a.dims().back(), steps = Max(n - 1, 0);
  const Value is_kept = IsInLowerTriangle(a);
  Node* reduction = b.AddNode(kHessenbergOp, {Select(is_kept, a, Adjoint(a)).edge()});
  const Value h(b, reduction->output(0), a.dims());
  return {Select(is_kept, h, a),
          Real(Diagonal(h, n)),
          Real(Diagonal(SliceAxis(h, a.rank() - 2, n - steps, steps), steps)),
          {b, reduction->output(1), BatchOf(a, {steps})}};
}

absl::StatusOr<Value> Fft(const Value& x, FftType type, const Ints& lengths) {
  const auto count = std::ssize(lengths);
  if (count < 1 || count > 3 || count > x.rank() || type > FftType::kComplexToReal)
    return InvalidArgument("there is no such transform over %d axes of %v", count, x.shape());
  Builder& b = x.builder();
  const DataType real = PartType(x.dtype());
  Dims dims = x.dims();
  Edges inputs = {x.edge()};
  AttrMap attrs;
  if (type == FftType::kRealToComplex || type == FftType::kComplexToReal) {
    const int64_t length = lengths.back();
    dims.back() = type == FftType::kComplexToReal || length == 0 ? length : length / 2 + 1;
    inputs.push_back(b.Add("Cast", {b.IntVector(lengths)}, {{"DstT", DataType::kInt32}}));
    attrs = {
        {"Treal", real},
        {"Tcomplex", real == DataType::kFloat64 ? DataType::kComplex128 : DataType::kComplex64}};
  }
  constexpr std::string_view kOps[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  const std::string op =
      absl::StrCat(kOps[static_cast<int>(type)], count == 1 ? "" : absl::StrCat(count, "D"));
  return Value(b, b.Add(op, inputs, attrs), dims);
}

Values RandomBits(const Value& state, int64_t algorithm, DataType dtype, const Dims& dims) {
  Builder& b = state.builder();
  const Edges inputs = {Integer(b, DataType::kInt32, algorithm).edge(), state.edge(),
                        ToEdge(b, dims)};
  Node* node =
      b.AddNode("XlaRngBitGenerator", inputs, {{"dtype", IntegerType(ElementSize(dtype), false)}});
  return {{b, node->output(0), state.dims()}, Bitcast({b, node->output(1), dims}, dtype)};
}

}  // namespace runnel::xla
