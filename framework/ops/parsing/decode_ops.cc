#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/parsing/family.h"

namespace runnel {

namespace {

absl::Status RawShape(ShapeContext& c) {
  c.set_output(0, c.input(0).Concat({kUnknownDim}));
  return absl::OkStatus();
}

absl::Status PaddedRawShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t length, c.IntScalar(1, "fixed_length"));
  const auto bytes = static_cast<int64_t>(ElementSize(c.attr("out_type").type()));
  if (length <= 0 || length % bytes != 0)
    return InvalidArgument("fixed_length %d must be a positive multiple of %d", length, bytes);
  c.set_output(0, c.input(0).Concat({length / bytes}));
  return absl::OkStatus();
}

absl::Status CsvShape(ShapeContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) {
    const Shape& fallback = c.input(i + 1);
    if (fallback.rank() > 1 || fallback.num_elements() > 1)
      return InvalidArgument("field %d may have one default or none, not %v", i, fallback);
    c.set_output(i, c.input(0));
  }
  return absl::OkStatus();
}

}  // namespace

void DefineDecodeOps(OpRegistry& ops) {
  ops.Define("DecodeRaw", "(bytes: string) -> (output: out_type)")
      .Attrs({"out_type: plain", "little_endian: bool = true"})
      .Shapes(RawShape);
  ops.Define("DecodePaddedRaw", "(input_bytes: string, fixed_length: int32) -> (output: out_type)")
      .Attrs({"out_type: real", "little_endian: bool = true"})
      .Shapes(PaddedRawShape, {1});
  ops.Define("DecodeCSV",
             "(records: string, record_defaults: list OUT_TYPE) -> (output: list OUT_TYPE)")
      .Attrs({"field_delim: string = ,", "use_quote_delim: bool = true", "na_value: string = ''",
              "select_cols: list(int) = []"})
      .Shapes(CsvShape);
  ops.Define("DecodeCompressed", "(bytes: string) -> (output: string)")
      .Attrs({"compression_type: string = ''"})
      .Shapes(SameShapeAsInput);
  ops.Define("DecodeJSONExample", "(json_examples: string) -> (binary_examples: string)")
      .Shapes(SameShapeAsInput);
  ops.Define("ParseTensor", "(serialized: string) -> (output: out_type)")
      .Shapes([](ShapeContext& c) { return c.RequireRank(0, 0, "serialized"); });
  ops.Define("SerializeTensor", "(tensor: T) -> (serialized: string)")
      .Shapes(ScalarOutputs)
      .WithUnknownRanks();
}

}  // namespace runnel
