#include <algorithm>
#include <limits>
#include <string>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

// All the inputs after the scores are scalars.
absl::Status CheckSettings(const ShapeContext& c, int64_t boxes) {
  if (boxes > std::numeric_limits<int32_t>::max())
    return InvalidArgument("there are %d boxes, but int32 must index them", boxes);
  for (int i = 2; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(c.RequireRank(i, 0, "a size or threshold"));
  return absl::OkStatus();
}

absl::Status SelectionShape(ShapeContext& c) {
  RETURN_IF_ERROR(RequireShape(c, 1, {c.input(0).dim(0)}, "scores"));
  RETURN_IF_ERROR(CheckSettings(c, c.input(0).dim(0)));
  ASSIGN_OR_RETURN(const Shape most, c.ShapeValue(2, "max_output_size"));
  const Shape selected = c.attr("pad_to_max_output_size").boolean() ? most : Shape::OfRank(1);
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, selected);
  if (c.num_outputs() > 1) c.set_output(c.num_outputs() - 1, {});
  return absl::OkStatus();
}

absl::Status BoxesShape(ShapeContext& c) {
  RETURN_IF_ERROR(RequireShape(c, 0, {kUnknownDim, 4}, "boxes"));
  return SelectionShape(c);
}

absl::Status OverlapsShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "overlaps"));
  RETURN_IF_ERROR(RequireShape(c, 0, {c.input(0).dim(0), c.input(0).dim(0)}, "overlaps"));
  return SelectionShape(c);
}

absl::Status CombinedShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, 3, "scores"));
  const int64_t batch = c.input(1).dim(0), boxes = c.input(1).dim(1), classes = c.input(1).dim(2);
  if (!Compatible(c.input(0), {batch, boxes, 1, 4}))
    RETURN_IF_ERROR(RequireShape(c, 0, {batch, boxes, classes, 4}, "boxes"));
  RETURN_IF_ERROR(CheckSettings(c, boxes));
  const int64_t per_class = c.value(2).IntAt(0);
  int64_t total = c.value(3).IntAt(0);
  if (per_class <= 0 || total <= 0) {
    return InvalidArgument("max_output_size_per_class %d and max_total_size %d must be positive",
                           per_class, total);
  }
  if (c.attr("pad_per_class").boolean())
    total =
        classes == kUnknownDim ? kUnknownDim : std::min(total, MultiplyDims(per_class, classes));
  c.set_output(0, {batch, total, 4});
  c.set_output(1, {batch, total});
  c.set_output(2, {batch, total});
  c.set_output(3, {batch});
  return absl::OkStatus();
}

}  // namespace

void DefineSuppressionOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, const std::string& signature) -> OpDef& {
    return ops.Define(name, signature).Shapes(BoxesShape, {2}).WithUnknownValues();
  };
  constexpr std::string_view kBoxes = "T: floating = float32",
                             kThreshold = "T_threshold: floating = float32",
                             kPadded = "pad_to_max_output_size: bool = false";
  const std::string common = "(boxes: T, scores: T, max_output_size: int32, ",
                    v2 = common + "iou_threshold: T_threshold",
                    v3 = v2 + ", score_threshold: T_threshold",
                    indices = ") -> (selected_indices: int32";
  define("NonMaxSuppression",
         "(boxes: float32, scores: float32, max_output_size: int32" + indices + ")")
      .Attrs({"iou_threshold: float = 0.5"});
  define("NonMaxSuppressionV2", v2 + indices + ")").Attrs({kBoxes, kThreshold});
  define("NonMaxSuppressionV3", v3 + indices + ")").Attrs({kBoxes, kThreshold});
  define("NonMaxSuppressionV4", v3 + indices + ", valid_outputs: int32)")
      .Attrs({kBoxes, kThreshold, kPadded});
  define("NonMaxSuppressionV5", common + "iou_threshold: T, score_threshold: T, soft_nms_sigma: T" +
                                    indices + ", selected_scores: T, valid_outputs: int32)")
      .Attrs({kBoxes, kPadded});
  ops.Define("NonMaxSuppressionWithOverlaps",
             "(overlaps: float32, scores: float32, max_output_size: int32, "
             "overlap_threshold: float32, score_threshold: float32) -> (selected_indices: int32)")
      .Shapes(OverlapsShape, {2})
      .WithUnknownValues();
  ops.Define("CombinedNonMaxSuppression",
             "(boxes: float32, scores: float32, max_output_size_per_class: int32, "
             "max_total_size: int32, iou_threshold: float32, score_threshold: float32) -> "
             "(nmsed_boxes: float32, nmsed_scores: float32, nmsed_classes: float32, "
             "valid_detections: int32)")
      .Attrs({"pad_per_class: bool = false", "clip_boxes: bool = true"})
      .Shapes(CombinedShape, {2, 3});
}

}  // namespace runnel
