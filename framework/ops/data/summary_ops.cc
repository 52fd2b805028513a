#include "absl/strings/str_cat.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/data/family.h"

namespace runnel {
namespace {

// In TensorFlow 1, a summary is a string that the host writes to its log.
void DefineSummaries(OpRegistry& ops) {
  const auto summary = [&](std::string_view name, std::string_view inputs) -> OpDef& {
    return ops.Define(name, absl::StrCat("(", inputs, ") -> (summary: string)"))
        .Shapes(ScalarOutputs)
        .WithUnknownRanks();
  };
  summary("ScalarSummary", "tags: string, values: T").Attrs({"T: real"});
  summary("HistogramSummary", "tag: string, values: T").Attrs({"T: real = float32"});
  summary("ImageSummary", "tag: string, tensor: T")
      .Attrs({"max_images: int = 3", "T: real = float32"})
      .attrs.push_back({.name = "bad_color",
                        .kind = AttrKind::kTensor,
                        .default_value = Literal::Of(Tensor::Of<uint8_t>({4}, {255, 0, 0, 255}))});
  summary("AudioSummary", "tag: string, tensor: float32")
      .Attrs({"sample_rate: float", "max_outputs: int = 3"});
  summary("AudioSummaryV2", "tag: string, tensor: float32, sample_rate: float32")
      .Attrs({"max_outputs: int = 3"});
  summary("TensorSummary", "tensor: T")
      .Attrs(
          {"description: string = ''", "labels: list(string) = []", "display_name: string = ''"});
  summary("TensorSummaryV2", "tag: string, tensor: T, serialized_summary_metadata: string");
  summary("MergeSummary", "inputs: N * string");
}

// In TensorFlow 2, summary ops write the log themselves. Runnel's versions write nothing, so passes
// may drop them.
void DefineWriters(OpRegistry& ops) {
  ops.Define("SummaryWriter", "() -> (writer: resource)")
      .Attrs({"shared_name: string = ''", "container: string = ''"})
      .Shapes(ScalarOutputs)
      .Stateful(Effect::kReads);
  const auto write = [&](std::string_view name, std::string_view more_inputs) -> OpDef& {
    return ops.Define(name, absl::StrCat("(writer: resource", more_inputs, ") -> ()"))
        .Stateful(Effect::kReads);
  };
  write("CreateSummaryFileWriter",
        ", logdir: string, max_queue: int32, flush_millis: int32, filename_suffix: string");
  write("CreateSummaryDbWriter",
        ", db_uri: string, experiment_name: string, run_name: string, user_name: string");
  write("FlushSummaryWriter", "");
  write("CloseSummaryWriter", "");
  write("ImportEvent", ", event: string");
  write("WriteSummary", ", step: int64, tensor: T, tag: string, summary_metadata: string");
  write("WriteScalarSummary", ", step: int64, tag: string, value: T").Attrs({"T: real"});
  write("WriteHistogramSummary", ", step: int64, tag: string, values: T")
      .Attrs({"T: plain = float32"});
  write("WriteImageSummary", ", step: int64, tag: string, tensor: T, bad_color: uint8")
      .Attrs({"max_images: int = 3", "T: real = float32"});
  write("WriteAudioSummary", ", step: int64, tag: string, tensor: float32, sample_rate: float32")
      .Attrs({"max_outputs: int = 3"});
  write("WriteGraphSummary", ", step: int64, tensor: string");
  write("WriteRawProtoSummary", ", step: int64, tensor: string");
}

}  // namespace

void DefineSummaryOps(OpRegistry& ops) {
  DefineSummaries(ops);
  DefineWriters(ops);
}

}  // namespace runnel
