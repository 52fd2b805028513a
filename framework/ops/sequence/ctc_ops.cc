#include <string_view>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sequence/family.h"
#include "framework/ops/shape_pattern.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

void ComposeInDouble(Composer& c) {
  if (c.input(0).dtype() != DataType::kFloat32) return;
  std::vector<Edge> inputs = c.node().inputs, outputs;
  inputs[0] = CastTo(c, DataType::kFloat64, inputs[0]);
  Node* wide = c.AddNode(c.node().op, inputs, c.node().attrs);
  for (int i = 0; i < wide->num_outputs(); ++i)
    outputs.push_back(CastTo(c, c.node().output_types[i], wide->output(i)));
  c.SetOutputs(outputs);
}

absl::Status LossShape(ShapeContext& c) {
  RETURN_IF_ERROR(MatchShapes(c, "TBC,n?,n,B->B,TBC"));
  if (Compatible(c.input(1).dim(1), 2)) return absl::OkStatus();
  return InvalidArgument("labels_indices %v must have two columns", c.input(1));
}

}  // namespace

void DefineCtcOps(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Attrs({"T: floating = float32"}).ComposedBy(ComposeInDouble);
  };
  define("CTCLoss",
         "(inputs: T, labels_indices: int64, labels_values: int32, sequence_length: int32) -> "
         "(loss: T, gradient: T)")
      .Attrs({"preprocess_collapse_repeated: bool = false", "ctc_merge_repeated: bool = true",
              "ignore_longer_outputs_than_inputs: bool = false"})
      .Shapes(LossShape);
  define("CTCGreedyDecoder",
         "(inputs: T, sequence_length: int32) -> (decoded_indices: int64, decoded_values: int64, "
         "decoded_shape: int64, log_probability: T)")
      .Attrs({"merge_repeated: bool = false", "blank_index: int = -1"});
  define("CTCBeamSearchDecoder",
         "(inputs: T, sequence_length: int32) -> (decoded_indices: top_paths * int64, "
         "decoded_values: top_paths * int64, decoded_shape: top_paths * int64, log_probability: T)")
      .Attrs({"beam_width: int", "merge_repeated: bool = true"});
}

}  // namespace runnel
