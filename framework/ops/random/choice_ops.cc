#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/random/family.h"
#include "framework/ops/random/seeding.h"

namespace runnel {

namespace {

using enum Seeding::Source;

absl::Status MultinomialShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "logits"));
  ASSIGN_OR_RETURN(const int64_t samples, c.IntScalar(1, "num_samples"));
  if (c.IsKnown(samples) && samples < 0)
    return InvalidArgument("num_samples %d must not be negative", samples);
  if (c.input(0).dim(1) == 0) return InvalidArgument("logits %v have no classes", c.input(0));
  c.set_output(0, {c.input(0).dim(0), std::max(samples, kUnknownDim)});
  return absl::OkStatus();
}

absl::Status CheckRange(const ShapeContext& c, std::string_view name, float most) {
  const std::span<const float> range = c.attr(name).reals();
  if (range.size() == 2 && std::ranges::all_of(range, [&](float x) { return x > 0 && x <= most; }))
    return absl::OkStatus();
  return InvalidArgument("%s must be two numbers in (0, %g], but is %s", name, most,
                         c.attr(name).ToString());
}

absl::Status DistortedBoxShape(ShapeContext& c) {
  if (!Compatible(c.input(0), Shape{3}))
    return InvalidArgument("image_size must have shape [3], not %v", c.input(0));
  if (!Compatible(c.input(1), Shape{kUnknownDim, kUnknownDim, 4}))
    return InvalidArgument("bounding_boxes must be [batch, boxes, 4], not %v", c.input(1));
  if (c.num_inputs() > 2) RETURN_IF_ERROR(c.RequireRank(2, 0, "min_object_covered"));
  RETURN_IF_ERROR(CheckRange(c, "aspect_ratio_range", std::numeric_limits<float>::max()));
  RETURN_IF_ERROR(CheckRange(c, "area_range", 1));
  if (const int64_t attempts = c.attr("max_attempts").integer();
      attempts < 1 || attempts > INT32_MAX) {
    return InvalidArgument("max_attempts %d must be a positive int32", attempts);
  }
  c.set_output(0, {3});
  c.set_output(1, {3});
  c.set_output(2, {1, 1, 4});
  return absl::OkStatus();
}

OpDef& DefineMultinomial(OpRegistry& ops, std::string_view name, std::string_view more_inputs) {
  return ops
      .Define(name, absl::StrCat("(logits: T, num_samples: int32", more_inputs,
                                 ") -> (output: output_dtype)"))
      .Attrs({"T: real", "output_dtype: index = int64"})
      .Shapes(MultinomialShape, {1})
      .WithUnknownValues()
      .Widens();
}

OpDef& DefineDistortedBox(OpRegistry& ops, std::string_view name, std::string_view more_inputs) {
  return ops
      .Define(name, absl::StrCat("(image_size: T, bounding_boxes: float32", more_inputs,
                                 ") -> (begin: T, size: T, bboxes: float32)"))
      .Attrs({"T: integer", "aspect_ratio_range: list(float) = [0.75, 1.33]",
              "area_range: list(float) = [0.05, 1]", "max_attempts: int = 100",
              "use_image_if_no_bounding_boxes: bool = false"})
      .Shapes(DistortedBoxShape);
}

}  // namespace

void DefineChoiceOps(OpRegistry& ops) {
  Seeded(DefineMultinomial(ops, "Multinomial", ""), {kOwnStream});
  Seeded(DefineMultinomial(ops, "StatelessMultinomial", ", seed: Tseed"), {kSeed, 2})
      .Attrs({"Tseed: index = int64"});

  Seeded(ops.Define("RandomShuffle", "(value: T) -> (output: T)").Shapes(SameShapeAsInput),
         {kOwnStream});
  Seeded(ops.Define("StatelessShuffle",
                    "(value: T, key: uint64, counter: uint64, alg: int32) -> (output: T)")
             .Shapes(SameShapeAsInput),
         {kKeyCounter, 1});

  Seeded(DefineDistortedBox(ops, "SampleDistortedBoundingBox", ""), {kOwnStream})
      .Attrs({"min_object_covered: float = 0.1"});
  Seeded(DefineDistortedBox(ops, "SampleDistortedBoundingBoxV2", ", min_object_covered: float32"),
         {kOwnStream});
  Seeded(DefineDistortedBox(ops, "StatelessSampleDistortedBoundingBox",
                            ", min_object_covered: float32, seed: Tseed"),
         {kSeed, 3})
      .Attrs({"Tseed: index"});
}

}  // namespace runnel
