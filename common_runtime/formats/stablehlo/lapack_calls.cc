// JAX's custom calls to LAPACK. JAX reads a routine's `info` only to put NaN in place of a failed
// result. The results here are NaN in that case already, so `info` is always zero.

#include "absl/strings/strip.h"
#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/linalg.h"
#include "framework/ops/xla/primitives.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::stablehlo {
namespace {

// LAPACK's options are letters.
bool HasOption(const Op& op, std::string_view name, char letter) {
  const std::string_view config =
      op.Find("mhlo.backend_config") != nullptr ? "mhlo.backend_config/" : "backend_config/";
  return op.Integer(std::string(config).append(name)) == letter;
}

Value Info(const Value& matrices) {
  return Broadcast(Scalar(matrices.builder(), DataType::kInt32, 0), BatchOf(matrices));
}

// Adds a factorization op, which gives the packed factors and a vector of `steps` numbers for each
// matrix.
Values Factor(std::string_view name, const Value& a, const xla::Dim& steps) {
  xla::Builder& b = a.builder();
  Node* node = b.AddNode(name, {a.edge()});
  return {{b, node->output(0), a.dims()}, {b, node->output(1), BatchOf(a, {steps})}};
}

xla::Dim ShorterSide(const Value& a) { return Min(a.dims().end()[-2], a.dims().back()); }

// Adds an op that gives eigenvalues and two matrices. A real matrix's eigenvalues come as their
// real and imaginary parts.
std::pair<Values, Values> Spectrum(std::string_view name, const Value& a, AttrMap attrs = {}) {
  xla::Builder& b = a.builder();
  attrs.Set("Tout", Complex(Real(a), Real(a)).dtype());
  Node* node = b.AddNode(name, {a.edge()}, attrs);
  const Value values(b, node->output(0), BatchOf(a, {a.dims().back()}));
  return {kComplexTypes.contains(a.dtype()) ? Values{values}
                                            : Values{xla::Real(values), Imaginary(values)},
          {{b, node->output(1), a.dims()}, {b, node->output(2), a.dims()}}};
}

Results Potrf(Op& op, const Value& a) {
  return Values{Cholesky(a, HasOption(op, "uplo", 'L')), Info(a)};
}

Results Getrf(Op& /*op*/, const Value& a) {
  return xla::Join(Factor(xla::kPivotedLuOp, a, ShorterSide(a)), {Info(a)});
}

Results Geqrf(Op& /*op*/, const Value& a) {
  return Factor(xla::kHouseholderQrOp, a, ShorterSide(a));
}

Results Orgqr(Op& op, const Value& a) {
  const Value& scales = op.operand(1);
  if (scales.rank() != a.rank() - 1) return InvalidArgument("each matrix needs a vector of scales");
  const Value rows = Reshape(scales, BatchOf(a, {1, scales.dims().back()}));
  xla::Builder& b = op.builder();
  return Values{{b, b.Add(xla::kHouseholderProductOp, {a.edge(), rows.edge()}), a.dims()}};
}

Results Syevd(Op& op, const Value& a) {
  const Values eig = SelfAdjointEig(a, HasOption(op, "uplo", 'L'));
  return Values{eig[1], eig[0], Info(a)};
}

Results Gesdd(Op& op, const Value& a) {
  const Values svd = Svd(a, /*is_full=*/!HasOption(op, "mode", 'S'));
  if (!HasOption(op, "mode", 'N')) return Values{a, svd[0], svd[1], Adjoint(svd[2]), Info(a)};
  // Nothing reads the vectors, so they only need the shapes that the module declares.
  xla::Builder& b = op.builder();
  Values results = {
      a, xla::Real({b, b.Add("Svd", {a.edge()}, {{"compute_uv", false}}), svd[0].dims()})};
  for (size_t i = 2; i < 4 && i < op.num_results(); ++i) {
    ASSIGN_OR_RETURN(const Dims dims, op.DeclaredDims(i));
    results.push_back(Broadcast(a.Number(0), dims));
  }
  return xla::Join(results, {Info(a)});
}

Results Geev(Op& op, const Value& a) {
  const auto [values, vectors] =
      Spectrum(xla::kGeneralEigOp, a, {{"compute_left", HasOption(op, "compute_left", 'V')}});
  return xla::Join(xla::Join(values, vectors), {Info(a)});
}

Results Gees(Op& op, const Value& a) {
  if (!HasOption(op, "sort", 'N')) return Unimplemented("Runnel does not sort a Schur form");
  const auto [values, matrices] = Spectrum(xla::kSchurOp, a);
  return xla::Join(xla::Join(matrices, values), {Info(a), Info(a)});
}

// JAX always asks for the whole matrix to be reduced.
Results Gehrd(Op& /*op*/, const Value& a) {
  return xla::Join(Factor(xla::kHessenbergOp, a, Max(a.dims().back() - 1, 0)), {Info(a)});
}

Results Sytrd(Op& op, const Value& a) {
  return xla::Join(Tridiagonalize(a, HasOption(op, "uplo", 'L')), {Info(a)});
}

// Older modules pass a factor for the right-hand side too.
Results Trsm(Op& op, const Value& a) {
  const Value sides = op.operands().size() > 2 ? op.operand(1) * op.operand(2) : op.operand(1);
  return One(TriangularSolve(a, sides,
                             {.is_left = HasOption(op, "side", 'L'),
                              .is_lower = HasOption(op, "uplo", 'L'),
                              .has_unit_diagonal = HasOption(op, "diag", 'U'),
                              .transposes = !HasOption(op, "trans_x", 'N'),
                              .conjugates = HasOption(op, "trans_x", 'C')}));
}

Results Gtsv(Op& op, const Value& sides) {
  for (size_t i = 0; i < 3; ++i) {
    if (op.operand(i).rank() != sides.rank() - 1) return InvalidArgument("a diagonal is no vector");
  }
  xla::Builder& b = op.builder();
  const Value diagonals =
      TransposeMatrices(xla::Stack({op.operand(2), op.operand(1), op.operand(0)}));
  const Edge solution = b.Add("TridiagonalSolve", {diagonals.edge(), sides.edge()});
  return xla::Join(op.Operands(0, 3), {{b, solution, sides.dims()}, Info(sides)});
}

// Makes the converter for a routine that takes `operands` operands. The one at index `matrices` is
// checked and passed to `build`.
Converter Routine(Results (*build)(Op&, const Value&), size_t operands = 1, size_t matrices = 0) {
  const auto checked = [=](Op& op) -> Results {
    RETURN_IF_ERROR(CheckMatrices(op.operand(matrices)));
    return build(op, op.operand(matrices));
  };
  return {checked, operands};
}

}  // namespace

const Converter* FindLapackConverter(std::string_view target) {
  static const auto* const routines = new Converters{
      {"gees", Routine(Gees)},       {"geev", Routine(Geev)},    {"gehrd", Routine(Gehrd)},
      {"geqrf", Routine(Geqrf)},     {"gesdd", Routine(Gesdd)},  {"getrf", Routine(Getrf)},
      {"gtsv", Routine(Gtsv, 4, 3)}, {"heevd", Routine(Syevd)},  {"hetrd", Routine(Sytrd)},
      {"orgqr", Routine(Orgqr, 2)},  {"potrf", Routine(Potrf)},  {"syevd", Routine(Syevd)},
      {"sytrd", Routine(Sytrd)},     {"trsm", Routine(Trsm, 2)}, {"ungqr", Routine(Orgqr, 2)},
  };
  // Modules for several platforms, or with the check of the platform off, use XLA's own names.
  if (target == "Qr") return &routines->at("geqrf");
  if (target == "ProductOfElementaryHouseholderReflectors") return &routines->at("orgqr");
  if (!absl::ConsumePrefix(&target, "lapack_") || !absl::ConsumeSuffix(&target, "_ffi") ||
      target.empty())
    return nullptr;
  // The first letter stands for the dtype.
  const auto found = routines->find(target.substr(1));
  return found == routines->end() ? nullptr : &found->second;
}

}  // namespace runnel::stablehlo
