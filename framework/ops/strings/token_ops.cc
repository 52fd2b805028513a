#include "framework/ops/strings/token_ops.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {

namespace {

absl::Status StringJoinShape(ShapeContext& c) {
  Shape output;
  for (int i = 0; i < c.num_inputs(); ++i) {
    if (c.input(i).is_scalar()) continue;
    const std::optional<Shape> common = output.is_scalar() ? c.input(i) : Unify(output, c.input(i));
    if (!common.has_value())
      return InvalidArgument("input %d is %v, but must be a scalar or %v", i, c.input(i), output);
    output = *common;
  }
  c.set_output(0, output);
  return absl::OkStatus();
}

absl::Status ReduceJoinShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  ReduceJoinPlan plan;
  for (const int64_t index : c.value(1).ToInts()) {
    const absl::StatusOr<int> axis = NormalizeAxis(index, input.rank());
    if (!axis.ok()) return absl::OutOfRangeError(axis.status().message());
    if (std::ranges::count(plan.joined, *axis) > 0)
      return InvalidArgument("axis %d is named twice", *axis);
    plan.joined.insert(plan.joined.begin(), *axis);
  }
  Shape output;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (std::ranges::count(plan.joined, axis) == 0) {
      plan.kept.push_back(axis);
      output.Append(input.dim(axis));
    } else if (c.attr("keep_dims").boolean()) {
      output.Append(1);
    }
  }
  c.set_output(0, output);
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

absl::Status SegmentJoinShape(ShapeContext& c) {
  const Shape &inputs = c.input(0), &ids = c.input(1);
  RETURN_IF_ERROR(c.RequireMinRank(1, 1, "segment_ids"));
  if (ids.rank() > inputs.rank() || !Compatible(inputs.Slice(0, ids.rank()), ids))
    return InvalidArgument("inputs %v must begin with the shape of segment_ids %v", inputs, ids);
  ASSIGN_OR_RETURN(const int64_t segments, c.IntScalar(2, "num_segments"));
  if (segments < 0) return InvalidArgument("num_segments %d is negative", segments);
  c.set_output(0, inputs.From(ids.rank()).WithInsertedDim(0, segments));
  return absl::OkStatus();
}

absl::Status SplitShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "input"));
  c.set_output(0, {kUnknownDim, 2});
  c.set_output(1, {kUnknownDim});
  c.set_output(2, {2});
  return c.RequireRank(1, 0, "the delimiter");
}

absl::Status RequireRaggedRows(const ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "the values"));
  return c.RequireRank(1, 1, "the splits");
}

absl::Status NGramsShape(ShapeContext& c) {
  c.set_output(0, {kUnknownDim});
  c.set_output(1, c.input(1));
  return RequireRaggedRows(c);
}

absl::Status EncodeShape(ShapeContext& c) {
  RETURN_IF_ERROR(RequireRaggedRows(c));
  const int64_t splits = c.input(1).dim(0);
  if (splits == 0) return InvalidArgument("input_splits is empty");
  c.set_output(0, {splits == kUnknownDim ? kUnknownDim : splits - 1});
  return absl::OkStatus();
}

absl::Status DecodeShape(ShapeContext& c) {
  c.set_output(0, {AddDims(c.input(0).num_elements(), 1)});
  for (int i = 1; i < c.num_outputs(); ++i) c.set_output(i, {kUnknownDim});
  return absl::OkStatus();
}

constexpr std::string_view kSplitsType = "Tsplits: index = int64";

void DefineUnicodeOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({"errors: {strict, replace, ignore} = replace", "replacement_char: int = 65533"});
  };
  constexpr std::string_view kFrom = "input_encoding: string";
  constexpr std::string_view kTo = "output_encoding: {UTF-8, UTF-16-BE, UTF-32-BE}";
  constexpr std::string_view kControls = "replace_control_characters: bool = false";
  define("UnicodeDecode", "(input: string) -> (row_splits: Tsplits, char_values: int32)")
      .Attrs({kFrom, kControls, kSplitsType})
      .Shapes(DecodeShape);
  define("UnicodeDecodeWithOffsets",
         "(input: string) -> (row_splits: Tsplits, char_values: int32, char_to_byte_starts: int64)")
      .Attrs({kFrom, kControls, kSplitsType})
      .Shapes(DecodeShape);
  define("UnicodeEncode", "(input_values: int32, input_splits: Tsplits) -> (output: string)")
      .Attrs({kTo, kSplitsType})
      .Shapes(EncodeShape);
  define("UnicodeTranscode", "(input: string) -> (output: string)")
      .Attrs({kFrom, kTo, kControls})
      .Shapes(SameShapeAsInput);
}

}  // namespace

void DefineTokenOps(OpRegistry& ops) {
  constexpr std::string_view kSeparator = "separator: string = ''";
  ops.Define("StringJoin", "(inputs: N * string) -> (output: string)")
      .Attrs({kSeparator})
      .Shapes(StringJoinShape);
  ops.Define("ReduceJoin", "(inputs: string, reduction_indices: int32) -> (output: string)")
      .Attrs({"keep_dims: bool = false", kSeparator})
      .Shapes(ReduceJoinShape, {1});
  ops.Define("UnsortedSegmentJoin",
             "(inputs: string, segment_ids: Tindices, num_segments: Tnumsegments) -> "
             "(output: string)")
      .Attrs({kSeparator, "Tindices: index", "Tnumsegments: index = int32"})
      .Shapes(SegmentJoinShape, {2});
  ops.Define("StringNGrams",
             "(data: string, data_splits: Tsplits) -> (ngrams: string, ngrams_splits: Tsplits)")
      .Attrs({"separator: string", "ngram_widths: list(int)", "left_pad: string",
              "right_pad: string", "pad_width: int", "preserve_short_sequences: bool", kSplitsType})
      .Shapes(NGramsShape);
  ops.Define("StringSplit",
             "(input: string, delimiter: string) -> (indices: int64, values: string, shape: int64)")
      .Attrs({"skip_empty: bool = true"})
      .Shapes(SplitShape);
  ops.Define("StringSplitV2",
             "(input: string, sep: string) -> (indices: int64, values: string, shape: int64)")
      .Attrs({"maxsplit: int = -1"})
      .Shapes(SplitShape);
  DefineUnicodeOps(ops);
}

}  // namespace runnel
