#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/array/family.h"
#include "framework/ops/block_copy.h"

namespace runnel {

namespace {

// The diagonals from `lower` to `upper`, where 0 is the main one and those above it are positive.
struct Band {
  int64_t count() const { return upper - lower + 1; }

  int64_t lower = 0, upper = 0;
};

// The first version of each op has no `k`, and means the main diagonal.
absl::StatusOr<Band> ReadBand(const ShapeContext& c, int input) {
  if (input >= c.num_inputs()) return Band();
  const Tensor& k = c.value(input);
  if (k.rank() > 1 || k.size() < 1 || k.size() > 2)
    return InvalidArgument("k must hold one or two numbers, but has shape %v", k.shape());
  const Band band = {k.IntAt(0), k.IntAt(k.size() - 1)};
  if (band.lower > band.upper)
    return InvalidArgument("the lower diagonal %d lies above the upper one, %d", band.lower,
                           band.upper);
  return band;
}

// Returns the shape that holds the band of each of `matrices`, with a row for each diagonal.
absl::StatusOr<Shape> PackedShape(const Shape& matrices, Band band) {
  if (matrices.rank() < 2) return InvalidArgument("input %v needs rank 2 or more", matrices);
  const int64_t rows = matrices.dim(matrices.rank() - 2), columns = matrices.back();
  Shape packed = matrices.Slice(0, matrices.rank() - 2);
  if (band.count() > 1) packed.Append(band.count());
  if (rows == kUnknownDim || columns == kUnknownDim) return packed.Concat({kUnknownDim});
  for (const int64_t diagonal : {band.lower, band.upper}) {
    if (diagonal != 0 && (diagonal <= -rows || diagonal >= columns))
      return InvalidArgument("the matrices of %v have no diagonal %d", matrices, diagonal);
  }
  return packed.Concat({std::min(rows + std::min<int64_t>(band.upper, 0),
                                 columns - std::max<int64_t>(band.lower, 0))});
}

enum class Direction : uint8_t { kPack, kUnpack };

// Plans a copy of input `base`, which may be a scalar, under one copy for each diagonal.
absl::Status PlanBand(ShapeContext& c, Band band, Direction direction, int source, int base) {
  if (!c.is_concrete()) return absl::OkStatus();
  const Shape& output = c.output(0);
  RETURN_IF_ERROR(output.CheckConcrete());
  auto& plan = c.NewPlan<CopyPlan>();
  if (output.num_elements() == 0) return absl::OkStatus();
  plan.clears_output = base >= c.num_inputs();
  if (!plan.clears_output)
    plan.Add({output.num_elements()}, {0, {c.input(base).is_scalar() ? 0 : 1}}, {0, {1}}, base);

  const bool packs = direction == Direction::kPack;
  const Shape& matrices = packs ? c.input(source) : output;
  const int64_t rows = matrices.dim(matrices.rank() - 2), columns = matrices.back();
  const int64_t batch = matrices.Elements(0, matrices.rank() - 2);
  const int64_t width = (packs ? output : c.input(source)).back();
  const std::string& align = c.attr("align").text();
  for (int64_t k = std::max(band.lower, 1 - rows); k <= std::min(band.upper, columns - 1); ++k) {
    const int64_t row = std::max<int64_t>(-k, 0), column = std::max<int64_t>(k, 0);
    const int64_t length = std::min(rows - row, columns - column);
    const bool is_flush_right = k > 0 ? align.starts_with("RIGHT") : align.ends_with("RIGHT");
    const StridedView in_matrix = {row * columns + column, {rows * columns, columns + 1}};
    const StridedView in_band = {(band.upper - k) * width + (is_flush_right ? width - length : 0),
                                 {band.count() * width, 1}};
    plan.Add({batch, length}, packs ? in_matrix : in_band, packs ? in_band : in_matrix, source);
  }
  return absl::OkStatus();
}

// Returns the size of the matrices that MatrixDiag makes, where the longest diagonal has `length`
// elements.
absl::StatusOr<Shape> MatrixSize(const ShapeContext& c, Band band, int64_t length) {
  int64_t rows = -1, columns = -1;
  if (c.num_inputs() > 1) {
    ASSIGN_OR_RETURN(rows, c.IntScalar(2, "num_rows"));
    ASSIGN_OR_RETURN(columns, c.IntScalar(3, "num_cols"));
  }
  if (length == kUnknownDim) return Shape::OfRank(2);
  const int64_t least_rows = AddDims(length, std::max<int64_t>(-band.upper, 0)),
                least_columns = AddDims(length, std::max<int64_t>(band.lower, 0));
  if (rows == -1 && columns == -1) rows = columns = std::max(least_rows, least_columns);
  if (rows == -1) rows = least_rows;
  if (columns == -1) columns = least_columns;
  if (std::min(rows - least_rows, columns - least_columns) != 0) {
    return InvalidArgument(
        "in a %d x %d matrix, the longest of diagonals %d to %d does not have %d elements", rows,
        columns, band.lower, band.upper, length);
  }
  return Shape{rows, columns};
}

absl::Status MatrixDiagShape(ShapeContext& c) {
  const Shape& packed = c.input(0);
  ASSIGN_OR_RETURN(const Band band, ReadBand(c, 1));
  if (c.num_inputs() > 1) RETURN_IF_ERROR(c.RequireRank(4, 0, "padding_value"));
  const int band_rank = band.count() > 1 ? 2 : 1;
  RETURN_IF_ERROR(c.RequireMinRank(0, band_rank, "diagonal"));
  if (band.count() > 1 && !Compatible(packed.dim(packed.rank() - 2), band.count()))
    return InvalidArgument("diagonal %v must have a row for each of %d diagonals", packed,
                           band.count());
  ASSIGN_OR_RETURN(const Shape matrix, MatrixSize(c, band, packed.back()));
  c.set_output(0, packed.Slice(0, packed.rank() - band_rank).Concat(matrix));
  return PlanBand(c, band, Direction::kUnpack, 0, 4);
}

absl::Status MatrixDiagPartShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Band band, ReadBand(c, 1));
  if (c.num_inputs() > 1) RETURN_IF_ERROR(c.RequireRank(2, 0, "padding_value"));
  ASSIGN_OR_RETURN(const Shape packed, PackedShape(c.input(0), band));
  c.set_output(0, packed);
  return PlanBand(c, band, Direction::kPack, 0, 2);
}

absl::Status MatrixSetDiagShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Band band, ReadBand(c, 2));
  ASSIGN_OR_RETURN(const Shape packed, PackedShape(c.input(0), band));
  if (!Compatible(packed, c.input(1)))
    return InvalidArgument("input %v needs a diagonal of shape %v, not %v", c.input(0), packed,
                           c.input(1));
  c.set_output(0, c.input(0));
  return PlanBand(c, band, Direction::kUnpack, 1, 0);
}

absl::Status DiagShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "diagonal"));
  c.set_output(0, c.input(0).Concat(c.input(0)));
  if (!c.is_concrete()) return absl::OkStatus();
  const int64_t size = c.input(0).num_elements();
  auto& plan = c.NewPlan<CopyPlan>();
  plan.clears_output = true;
  plan.Add({size}, {0, {1}}, {0, {size + 1}});
  return absl::OkStatus();
}

absl::Status DiagPartShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  const std::optional<Shape> half =
      Unify(input.Slice(0, input.rank() / 2), input.From(input.rank() / 2));
  if (input.is_scalar() || !half.has_value())
    return InvalidArgument("input %v must be some shape twice over", input);
  c.set_output(0, *half);
  const int64_t size = half->num_elements();
  if (c.is_concrete()) c.NewPlan<CopyPlan>().Add({size}, {0, {size + 1}}, {0, {1}});
  return absl::OkStatus();
}

}  // namespace

void DefineDiagonalOps(OpRegistry& ops) {
  ops.Define("Diag", "(diagonal: T) -> (output: T)").Attrs({"T: numeric"}).Shapes(DiagShape);
  ops.Define("DiagPart", "(input: T) -> (diagonal: T)").Attrs({"T: numeric"}).Shapes(DiagPartShape);
  ops.Define("MatrixDiag", "(diagonal: T) -> (output: T)").Shapes(MatrixDiagShape);
  ops.Define("MatrixDiagPart", "(input: T) -> (diagonal: T)").Shapes(MatrixDiagPartShape);
  ops.Define("MatrixSetDiag", "(input: T, diagonal: T) -> (output: T)").Shapes(MatrixSetDiagShape);
  for (const std::string version : {"V2", "V3"}) {
    const auto define = [&](const char* name, std::string_view signature) -> OpDef& {
      OpDef& op = ops.Define(name + version, signature);
      return version == "V2"
                 ? op
                 : op.Attrs(
                       {"align: {LEFT_RIGHT, RIGHT_LEFT, LEFT_LEFT, RIGHT_RIGHT} = RIGHT_LEFT"});
    };
    define("MatrixDiag",
           "(diagonal: T, k: int32, num_rows: int32, num_cols: int32, padding_value: T) -> "
           "(output: T)")
        .Shapes(MatrixDiagShape, {1, 2, 3});
    define("MatrixDiagPart", "(input: T, k: int32, padding_value: T) -> (diagonal: T)")
        .Shapes(MatrixDiagPartShape, {1});
    define("MatrixSetDiag", "(input: T, diagonal: T, k: int32) -> (output: T)")
        .Shapes(MatrixSetDiagShape, {2});
  }
}

}  // namespace runnel
