#include <cstdint>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/random/family.h"
#include "framework/ops/random/seeding.h"

namespace runnel {
namespace {

absl::Status CheckTrueClasses(const ShapeContext& c) {
  const int64_t columns = c.attr("num_true").integer();
  if (columns > 0 && Compatible(c.input(0), Shape{kUnknownDim, columns})) return absl::OkStatus();
  return InvalidArgument("true_classes %v must be a matrix of num_true = %d columns", c.input(0),
                         columns);
}

absl::Status SamplerShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckTrueClasses(c));
  const int64_t count = c.attr("num_sampled").integer();
  if (count < 1) return InvalidArgument("num_sampled %d must be positive", count);
  c.set_output(0, {count});
  c.set_output(1, c.input(0));
  c.set_output(2, {count});
  return absl::OkStatus();
}

absl::Status RangeSamplerShape(ShapeContext& c) {
  const int64_t least = c.attr("unique").boolean() ? c.attr("num_sampled").integer() : 1;
  if (const int64_t range = c.attr("range_max").integer(); range < least)
    return InvalidArgument("range_max %d must be %d or more", range, least);
  return SamplerShape(c);
}

absl::Status HitsShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckTrueClasses(c));
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, {kUnknownDim});
  return c.RequireRank(1, 1, "sampled_candidates");
}

OpDef& DefineSampler(OpRegistry& ops, std::string_view name, ShapeFunction shapes) {
  OpDef& op = ops.Define(name,
                         "(true_classes: int64) -> (sampled_candidates: int64, "
                         "true_expected_count: float32, sampled_expected_count: float32)");
  op.Attrs({"num_true: int", "num_sampled: int", "unique: bool"}).Shapes(std::move(shapes));
  return Seeded(op, {Seeding::Source::kOwnStream});
}

}  // namespace

void DefineCandidateOps(OpRegistry& ops) {
  DefineSampler(ops, "AllCandidateSampler", SamplerShape);
  for (const char* name : {"UniformCandidateSampler", "LogUniformCandidateSampler"})
    DefineSampler(ops, name, RangeSamplerShape).Attrs({"range_max: int"});
  ops.Define("ComputeAccidentalHits",
             "(true_classes: int64, sampled_candidates: int64) -> (indices: int32, ids: int64, "
             "weights: float32)")
      .Attrs({"num_true: int", "seed: int = 0", "seed2: int = 0"})
      .Shapes(HitsShape);
}

}  // namespace runnel
