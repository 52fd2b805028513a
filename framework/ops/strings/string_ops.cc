#include <array>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/strings/family.h"

namespace runnel {

namespace {

constexpr std::string_view kMap = "(input: string) -> (output: string)";

// The first input gives the shape, and the rest are settings.
absl::Status ElementwiseWithScalars(ShapeContext& c) {
  for (int i = 1; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(c.RequireRank(i, 0, "each input after the first"));
  return SameShapeAsInput(c);
}

absl::Status ShardNameShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 0, "basename"));
  return ElementwiseWithScalars(c);
}

absl::Status SubstrShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  const std::optional<Shape> ranges = Unify(c.input(1), c.input(2));
  if (!ranges.has_value())
    return InvalidArgument("pos %v and len %v must have one shape", c.input(1), c.input(2));
  const std::optional<Shape> output = Broadcast(input, *ranges);
  if (!output.has_value()) return InvalidArgument("incompatible shapes: %v and %v", input, *ranges);
  if (output->rank() > 2 && !ranges->is_scalar() && !Compatible(input, *ranges))
    return Unimplemented("input %v and pos %v broadcast only up to rank 2", input, *ranges);
  c.set_output(0, *output);
  if (c.is_concrete()) {
    RETURN_IF_ERROR(output->CheckConcrete());
    c.SetPlan(BroadcastPlan::Make(*output, std::array{input, *ranges}));
  }
  return absl::OkStatus();
}

absl::Status FingerprintShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "data"));
  c.set_output(0, {c.input(0).dim(0), 8});
  return c.RequireRank(1, 0, "method");
}

Edge AttrAsInput(Composer& c, std::string_view name) {
  return c.Constant(Tensor::Scalar(c.attr(name).text()));
}

// The kernels compile a pattern only when it changes.
void ComposeStaticRegexFullMatch(Composer& c) {
  c.SetOutputs({c.Add("RegexFullMatch", {c.input(0), AttrAsInput(c, "pattern")})});
}

void ComposeStaticRegexReplace(Composer& c) {
  c.SetOutputs(
      {c.Add("RegexReplace", {c.input(0), AttrAsInput(c, "pattern"), AttrAsInput(c, "rewrite")},
             {{"replace_global", c.attr("replace_global")}})});
}

OpDef& DefineElementwise(OpRegistry& ops, std::string_view name, std::string_view signature) {
  return ops.Define(name, signature).Shapes(ElementwiseWithScalars).WithUnknownRanks();
}

void DefineConversions(OpRegistry& ops) {
  ops.Define("StringFormat", "(inputs: list T) -> (output: string)")
      .Attrs({"template: string = %s", "placeholder: string = %s", "summarize: int = 3"})
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
  DefineElementwise(ops, "AsString", "(input: T) -> (output: string)")
      .Attrs({"precision: int = -1", "scientific: bool = false", "shortest: bool = false",
              "width: int = -1", "fill: string = ''"});
  DefineElementwise(ops, "StringToNumber", "(string_tensor: string) -> (output: out_type)")
      .Attrs({"out_type: real = float32"});
  DefineElementwise(ops, "EncodeBase64", kMap).Attrs({"pad: bool = false"});
  DefineElementwise(ops, "DecodeBase64", kMap);
  DefineElementwise(ops, "UnicodeScript", "(input: int32) -> (output: int32)");
  ops.Define("ShardedFilename",
             "(basename: string, shard: int32, num_shards: int32) -> (filename: string)")
      .Shapes(ShardNameShape);
  ops.Define("ShardedFilespec", "(basename: string, num_shards: int32) -> (filename: string)")
      .Shapes(ShardNameShape);
}

void DefineEdits(OpRegistry& ops) {
  constexpr std::string_view kUnit = "unit: {BYTE, UTF8_CHAR} = BYTE";
  DefineElementwise(ops, "StringLength", "(input: string) -> (output: int32)").Attrs({kUnit});
  for (const char* name : {"StringLower", "StringUpper"})
    DefineElementwise(ops, name, kMap).Attrs({"encoding: string = ''"});
  DefineElementwise(ops, "StringStrip", kMap);
  ops.Define("Substr", "(input: string, pos: T, len: T) -> (output: string)")
      .Attrs({"T: index", kUnit})
      .Shapes(SubstrShape);
}

void DefineRegexOps(OpRegistry& ops) {
  DefineElementwise(ops, "RegexFullMatch", "(input: string, pattern: string) -> (output: bool)");
  DefineElementwise(ops, "RegexReplace",
                    "(input: string, pattern: string, rewrite: string) -> (output: string)")
      .Attrs({"replace_global: bool = true"});
  DefineElementwise(ops, "StaticRegexFullMatch", "(input: string) -> (output: bool)")
      .Attrs({"pattern: string"})
      .ComposedBy(ComposeStaticRegexFullMatch);
  DefineElementwise(ops, "StaticRegexReplace", kMap)
      .Attrs({"pattern: string", "rewrite: string", "replace_global: bool = true"})
      .ComposedBy(ComposeStaticRegexReplace);
}

void DefineHashOps(OpRegistry& ops) {
  constexpr std::string_view kBucket = "(input: string) -> (output: int64)";
  DefineElementwise(ops, "StringToHashBucket", "(string_tensor: string) -> (output: int64)")
      .Attrs({"num_buckets: int"});
  DefineElementwise(ops, "StringToHashBucketFast", kBucket).Attrs({"num_buckets: int"});
  DefineElementwise(ops, "StringToHashBucketStrong", kBucket)
      .Attrs({"num_buckets: int", "key: list(int)"});
  ops.Define("Fingerprint", "(data: T, method: string) -> (fingerprint: uint8)")
      .Shapes(FingerprintShape);
}

}  // namespace

void DefineStringOps(OpRegistry& ops) {
  DefineConversions(ops);
  DefineEdits(ops);
  DefineRegexOps(ops);
  DefineHashOps(ops);
}

}  // namespace runnel
