#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/data/family.h"

namespace runnel {
namespace {

constexpr std::string_view kTypes = "output_types: list(type)";
constexpr std::string_view kShapes = "output_shapes: list(shape)";
constexpr std::string_view kMetadata = "metadata: string = ''";
constexpr std::string_view kDeterministic = "deterministic: string = default";
constexpr std::string_view kPreservesCardinality = "preserve_cardinality: bool = false";
constexpr std::string_view kInterOp = "use_inter_op_parallelism: bool = true";
constexpr std::string_view kParallelCopy = "parallel_copy: bool = false";
constexpr std::string_view kSloppy = "sloppy: bool = false";
constexpr std::string_view kReshuffles = "reshuffle_each_iteration: bool = true";
constexpr std::string_view kReplicates = "replicate_on_split: bool = false";

// Returns the highest rank that an input may have. An input that is a list of mixed dtypes may have
// any shape.
int MaxRank(const ArgDef& input) {
  constexpr auto kVectors =
      std::to_array<std::string_view>({"batch_sizes", "byte_offsets", "exclude_cols", "filenames",
                                       "padded_shapes", "patterns", "row_shape", "select_cols"});
  if (!input.type_list_attr.empty()) return kMaxRank;
  return std::ranges::count(kVectors, input.name) > 0 ? 1 : 0;
}

absl::Status DatasetShape(const OpDef& op, ShapeContext& c) {
  int index = 0;
  for (const ArgDef& input : op.inputs) {
    const int64_t count = !input.type_list_attr.empty()
                              ? std::ssize(c.attr(input.type_list_attr).types())
                          : !input.number_attr.empty() ? c.attr(input.number_attr).integer()
                                                       : 1;
    for (int64_t i = 0; i < count; ++i, ++index) {
      if (c.input(index).rank() > MaxRank(input)) {
        return InvalidArgument("%s has shape %v, but may have no more than %d axes", input.name,
                               c.input(index), MaxRank(input));
      }
    }
  }
  c.set_output(0, {});
  return absl::OkStatus();
}

// Each run of a node makes a dataset with a cache and seeds of its own, so no pass may merge two or
// take one out of a loop.
OpDef& DefineDataset(OpRegistry& ops, std::string_view name, std::string_view inputs) {
  OpDef& op = ops.Define(name, absl::StrCat("(", inputs, ") -> (handle: variant)"));
  op.effect = Effect::kReads;
  return op.Shapes([&op](ShapeContext& c) { return DatasetShape(op, c); }).WithUnknownRanks();
}

OpDef& DefineSource(OpRegistry& ops, std::string_view name, std::string_view inputs) {
  return DefineDataset(ops, name, inputs).Stateful(Effect::kReads);
}

OpDef& DefineStage(OpRegistry& ops, std::string_view name, std::string_view more_inputs = "") {
  return DefineDataset(
             ops, name,
             absl::StrCat("input_dataset: variant", more_inputs.empty() ? "" : ", ", more_inputs))
      .Attrs({kTypes, kShapes});
}

OpDef& DefineStageWithFunction(OpRegistry& ops, std::string_view name,
                               std::string_view more_inputs = "",
                               std::string_view function = "f: func") {
  return DefineStage(ops, name,
                     absl::StrCat("other_arguments: list Targuments",
                                  more_inputs.empty() ? "" : ", ", more_inputs))
      .Attrs({function, kMetadata});
}

// Until TensorFlow 1.14, the op had another name, and lacked the attributes that came `later`.
void DefineExperimentalForm(OpRegistry& ops, const OpDef& modern,
                            std::initializer_list<std::string_view> later = {}) {
  const std::string name = "Experimental" + modern.name;
  OpDef& op = ops.Define(name, "() -> ()") = modern;
  op.name = name;
  std::erase_if(op.attrs, [&](const AttrDef& attr) {
    return attr.name == "metadata" || std::ranges::count(later, attr.name) > 0;
  });
}

void DefineSources(OpRegistry& ops) {
  DefineSource(ops, "TensorDataset", "components: list Toutput_types").Attrs({kShapes, kMetadata});
  DefineSource(ops, "TensorSliceDataset", "components: list Toutput_types")
      .Attrs({kShapes, "is_files: bool = false", kMetadata, kReplicates});
  DefineSource(ops, "ListDataset", "tensors: list Tinput_types")
      .Attrs({kTypes, kShapes, kMetadata});
  DefineSource(ops, "RangeDataset", "start: int64, stop: int64, step: int64")
      .Attrs({kTypes, kShapes, kMetadata, kReplicates});
  DefineExperimentalForm(ops, DefineSource(ops, "RandomDataset", "seed: int64, seed2: int64")
                                  .Attrs({kTypes, kShapes, kMetadata}));
  DefineSource(ops, "RandomDatasetV2", "seed: int64, seed2: int64, seed_generator: resource")
      .Attrs({"rerandomize_each_iteration: bool = false", kTypes, kShapes, kMetadata});
}

void DefineFileSources(OpRegistry& ops) {
  const std::string files = "filenames: string, compression_type: string, buffer_size: int64";
  DefineSource(ops, "TextLineDataset", files).Attrs({kMetadata});
  DefineSource(ops, "TFRecordDataset", files).Attrs({kMetadata});
  DefineSource(ops, "TFRecordDatasetV2", files + ", byte_offsets: int64").Attrs({kMetadata});

  const std::string fixed =
      "filenames: string, header_bytes: int64, record_bytes: int64, footer_bytes: int64, "
      "buffer_size: int64";
  DefineSource(ops, "FixedLengthRecordDataset", fixed).Attrs({kMetadata});
  DefineSource(ops, "FixedLengthRecordDatasetV2", fixed + ", compression_type: string")
      .Attrs({kMetadata});

  const std::string csv = files +
                          ", header: bool, field_delim: string, use_quote_delim: bool, na_value: "
                          "string, select_cols: int64, record_defaults: list output_types";
  DefineExperimentalForm(ops, DefineSource(ops, "CSVDataset", csv).Attrs({kShapes}));
  DefineSource(ops, "CSVDatasetV2", csv + ", exclude_cols: int64").Attrs({kShapes});

  DefineExperimentalForm(ops, DefineSource(ops, "MatchingFilesDataset", "patterns: string"));
  // MatchingFiles reads the file system, although TensorFlow does not mark it as stateful.
  ops.Define("MatchingFiles", "(pattern: string) -> (filenames: string)").effect = Effect::kReads;
}

void DefineSequenceStages(OpRegistry& ops) {
  for (const char* name : {"TakeDataset", "SkipDataset", "RepeatDataset"})
    DefineStage(ops, name, "count: int64").Attrs({kMetadata});
  DefineStage(ops, "ConcatenateDataset", "another_dataset: variant").Attrs({kMetadata});
  DefineDataset(ops, "ZipDataset", "input_datasets: N * variant")
      .Attrs({kTypes, kShapes, kMetadata});
  DefineStage(ops, "ShardDataset", "num_shards: int64, index: int64")
      .Attrs({"require_non_empty: bool = false", kMetadata});
  DefineStage(ops, "AssertCardinalityDataset", "cardinality: int64");
  DefineStage(ops, "PrefetchDataset", "buffer_size: int64")
      .Attrs({"slack_period: int = 0", "legacy_autotune: bool = true", "buffer_size_min: int = 0",
              kMetadata});
  DefineStage(ops, "CacheDataset", "filename: string").Attrs({kMetadata});
  DefineStage(ops, "CacheDatasetV2", "filename: string, cache: resource")
      .Attrs({kMetadata})
      .Stateful(Effect::kReads);
  DefineExperimentalForm(ops, DefineStage(ops, "UniqueDataset").Attrs({kMetadata}));
  DefineExperimentalForm(
      ops, DefineStage(ops, "IgnoreErrorsDataset").Attrs({"log_warning: bool = false"}));
  DefineExperimentalForm(
      ops,
      DefineDataset(ops, "DirectedInterleaveDataset",
                    "selector_input_dataset: variant, data_input_datasets: N * variant")
          .Attrs({kTypes, kShapes, "stop_on_empty_dataset: bool = false"}),
      {"stop_on_empty_dataset"});
}

void DefineRandomStages(OpRegistry& ops) {
  const auto shuffle = [&](std::string_view name, std::string_view more_inputs) -> OpDef& {
    return DefineStage(ops, name,
                       absl::StrCat("buffer_size: int64, seed: int64, seed2: int64", more_inputs))
        .Attrs({kReshuffles, kMetadata});
  };
  shuffle("ShuffleDataset", "");
  shuffle("ShuffleDatasetV3", ", seed_generator: resource").Stateful(Effect::kReads);
  shuffle("ShuffleAndRepeatDataset", ", count: int64");
  shuffle("ShuffleAndRepeatDatasetV2", ", count: int64, seed_generator: resource")
      .Stateful(Effect::kReads);
  DefineStage(ops, "ShuffleDatasetV2", "buffer_size: int64, seed_generator: resource")
      .Attrs({kMetadata})
      .Stateful(Effect::kReads);
  DefineStage(ops, "SamplingDataset", "rate: float32, seed: int64, seed2: int64");
}

void DefineBatchStages(OpRegistry& ops) {
  DefineStage(ops, "BatchDataset", "batch_size: int64").Attrs({kMetadata});
  DefineStage(ops, "BatchDatasetV2", "batch_size: int64, drop_remainder: bool")
      .Attrs({kParallelCopy, kMetadata});
  DefineStage(ops, "ParallelBatchDataset",
              "batch_size: int64, num_parallel_calls: int64, drop_remainder: bool")
      .Attrs({kParallelCopy, kDeterministic, kMetadata});
  const std::string padded =
      "input_dataset: variant, batch_size: int64, padded_shapes: N * int64, padding_values: list "
      "Toutput_types";
  DefineDataset(ops, "PaddedBatchDataset", padded).Attrs({kShapes, kMetadata});
  DefineDataset(ops, "PaddedBatchDatasetV2", padded + ", drop_remainder: bool")
      .Attrs({kParallelCopy, kShapes, kMetadata});
  DefineExperimentalForm(
      ops, DefineStage(ops, "DenseToSparseBatchDataset", "batch_size: int64, row_shape: int64"));
  DefineExperimentalForm(ops, DefineStage(ops, "UnbatchDataset").Attrs({kMetadata}));
  DefineStage(ops, "RebatchDatasetV2", "batch_sizes: int64, drop_remainder: bool");
  DefineStage(ops, "WindowDataset",
              "size: int64, shift: int64, stride: int64, drop_remainder: bool")
      .Attrs({kMetadata});
  DefineStage(ops, "SlidingWindowDataset",
              "window_size: int64, window_shift: int64, window_stride: int64")
      .Attrs({"drop_remainder: bool = true"});
}

void DefineMapStages(OpRegistry& ops) {
  DefineExperimentalForm(
      ops, DefineStageWithFunction(ops, "MapDataset")
               .Attrs({kInterOp, kPreservesCardinality, "force_synchronous: bool = false"}));
  DefineStageWithFunction(ops, "ParallelMapDataset", "num_parallel_calls: int32")
      .Attrs({kInterOp, kSloppy, kPreservesCardinality});
  DefineStageWithFunction(ops, "ParallelMapDatasetV2", "num_parallel_calls: int64")
      .Attrs({kInterOp, kDeterministic, kPreservesCardinality,
              "use_unbounded_threadpool: bool = false"});
  DefineExperimentalForm(
      ops,
      DefineStageWithFunction(ops, "MapAndBatchDataset",
                              "batch_size: int64, num_parallel_calls: int64, drop_remainder: bool")
          .Attrs({kPreservesCardinality}));

  constexpr std::string_view kPredicate = "predicate: func";
  DefineStageWithFunction(ops, "FilterDataset", "", kPredicate);
  DefineStageWithFunction(ops, "ParallelFilterDataset", "num_parallel_calls: int64", kPredicate)
      .Attrs({kDeterministic});
  DefineExperimentalForm(ops, DefineStageWithFunction(ops, "TakeWhileDataset", "", kPredicate));
  DefineExperimentalForm(
      ops,
      DefineStage(ops, "ScanDataset",
                  "initial_state: list Tstate, other_arguments: list Targuments")
          .Attrs({"f: func", kPreservesCardinality, "use_default_device: bool = true", kMetadata}),
      {"use_default_device"});

  const auto parse = [&](std::string_view name, std::string_view order) -> OpDef& {
    return DefineStage(ops, name, "num_parallel_calls: int64, dense_defaults: list Tdense")
        .Attrs({"sparse_keys: list(string)", "dense_keys: list(string)", "sparse_types: list(type)",
                "dense_shapes: list(shape)", order, "ragged_keys: list(string) = []",
                "ragged_value_types: list(type) = []", "ragged_split_types: list(type) = []"});
  };
  parse("ParseExampleDatasetV2", kDeterministic);
  DefineExperimentalForm(ops, parse("ParseExampleDataset", kSloppy),
                         {"ragged_keys", "ragged_value_types", "ragged_split_types"});
}

void DefineNestingStages(OpRegistry& ops) {
  DefineStageWithFunction(ops, "FlatMapDataset");
  const auto interleave = [&](std::string_view name, std::string_view more_inputs) -> OpDef& {
    return DefineStageWithFunction(
        ops, name, absl::StrCat("cycle_length: int64, block_length: int64", more_inputs));
  };
  const std::string calls = ", num_parallel_calls: int64";
  const std::string buffers = ", buffer_output_elements: int64, prefetch_input_elements: int64";
  interleave("InterleaveDataset", "");
  DefineExperimentalForm(ops, interleave("ParallelInterleaveDataset", ", sloppy: bool" + buffers));
  interleave("ParallelInterleaveDatasetV2", calls).Attrs({kSloppy});
  interleave("ParallelInterleaveDatasetV3", calls).Attrs({kDeterministic});
  interleave("ParallelInterleaveDatasetV4", buffers + calls).Attrs({kDeterministic});
  interleave("LegacyParallelInterleaveDatasetV2", buffers).Attrs({kDeterministic});

  const auto group = [&](std::string_view name,
                         std::initializer_list<std::string_view> functions) -> OpDef& {
    std::string captures;
    for (const std::string_view function : functions) {
      absl::StrAppend(&captures, captures.empty() ? "" : ", ", function, "_other_arguments: list T",
                      function, "_other_arguments");
    }
    OpDef& op = DefineStage(ops, name, captures);
    for (const std::string_view function : functions) op.Attrs({absl::StrCat(function, ": func")});
    return op;
  };
  DefineExperimentalForm(
      ops, group("GroupByWindowDataset", {"key_func", "reduce_func", "window_size_func"})
               .Attrs({kMetadata}));
  DefineExperimentalForm(
      ops, group("GroupByReducerDataset", {"key_func", "init_func", "reduce_func", "finalize_func"})
               .Stateful(Effect::kReads));
}

// These ops only tune or observe TensorFlow's threads and optimizer, and pass the elements through
// unchanged.
void DefineHints(OpRegistry& ops) {
  constexpr Composition kPassOn = [](Composer& c) { c.SetOutputs({c.input(0)}); };
  const auto hint = [&](std::string_view name, std::string_view more_inputs = "") -> OpDef& {
    return DefineStage(ops, name, more_inputs).ComposedBy(kPassOn).Shapes(ScalarOutputs);
  };
  constexpr std::string_view kConfigs = "optimization_configs: list(string) = []";
  hint("OptionsDataset").Attrs({"serialized_options: string", kMetadata});
  hint("FinalizeDataset").Attrs({"has_captured_ref: bool = false"});
  hint("ModelDataset").Attrs({"algorithm: int = 0", "cpu_budget: int = 0", "ram_budget: int = 0"});
  hint("RewriteDataset", "rewrite_name: string");
  hint("OptimizeDataset", "optimizations: string").Attrs({kConfigs});
  hint("OptimizeDatasetV2",
       "optimizations_enabled: string, optimizations_disabled: string, optimizations_default: "
       "string")
      .Attrs({kConfigs});
  hint("AssertNextDataset", "transformations: string");
  hint("AssertPrevDataset", "transformations: string");
  hint("NonSerializableDataset");
  DefineExperimentalForm(ops,
                         hint("MaxIntraOpParallelismDataset", "max_intra_op_parallelism: int64"));
  DefineExperimentalForm(ops, hint("PrivateThreadPoolDataset", "num_threads: int64"));
  for (const char* name : {"WrapDatasetVariant", "UnwrapDatasetVariant"})
    ops.Define(name, "(input_handle: variant) -> (output_handle: variant)").ComposedBy(kPassOn);
}

}  // namespace

void DefineDatasetOps(OpRegistry& ops) {
  DefineSources(ops);
  DefineFileSources(ops);
  DefineSequenceStages(ops);
  DefineRandomStages(ops);
  DefineBatchStages(ops);
  DefineMapStages(ops);
  DefineNestingStages(ops);
  DefineHints(ops);
}

}  // namespace runnel
