#include "tools/fuzz/targets.h"

#include <map>
#include <memory>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common_runtime/formats/checkpoint.h"
#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/formats/example.h"
#include "common_runtime/formats/file.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/formats/sorted_table.h"
#include "common_runtime/formats/stablehlo/bytecode.h"
#include "common_runtime/formats/stablehlo/import.h"
#include "common_runtime/session/session.h"
#include "compiler/ir/parser.h"
#include "compiler/ir/printer.h"
#include "framework/base/errors.h"
#include "framework/memory/budget.h"
#include "framework/ops/standard_ops.h"
#include "kernels/cpu/data/record_file.h"
#include "kernels/cpu/parsing/csv_record.h"
#include "testing/graph_text.h"
#include "testing/model_files.h"
#include "testing/stablehlo_cases.h"
#include "testing/test_model.h"
#include "tools/command/npy.h"
#include "tools/fuzz/model_targets.h"

namespace runnel {
namespace {

using std::string_literals::operator""s;
using Seeds = std::vector<std::string>;

constexpr size_t kMostMemory = 16 << 20;

const std::string& CheckpointPrefix() {
  static const std::string prefix = [] {
    const std::string path = NewFolder() + "/checkpoint";
    CheckpointWriter writer;
    writer.Add("plain", ParseTensor("float32[2,2]{1,2,3,4}")).IgnoreError();
    writer.Add("sliced", ParseTensor("int32[1,2]{1,2}"), "2 2 0,1:-").IgnoreError();
    writer.Add("sliced", ParseTensor("int32[1,2]{3,4}"), "2 2 1,1:-").IgnoreError();
    writer.Add("text", ParseTensor("string[2]{a,bc}")).IgnoreError();
    writer.Write(path).IgnoreError();
    return path;
  }();
  return prefix;
}

// Few mutations keep a block's checksum right. So bytes that are no table are taken for lines, with
// keys and values in turn, and are made into one.
std::string AsTable(std::string_view bytes) {
  if (ParseSortedTable(bytes).ok()) return std::string(bytes);
  const std::vector<std::string> lines = absl::StrSplit(bytes, "\r\n");
  std::map<std::string, std::string> entries;
  for (size_t i = 0; i + 1 < lines.size(); i += 2) entries[lines[i]] = lines[i + 1];
  return SerializeSortedTable(entries);
}

bool AcceptsCheckpoint(std::string_view bytes) {
  const std::shared_ptr<Budget> budget = Budget::Open(kMostMemory, kDefaultMaxNesting);
  const Budget::Scope scope(budget.get());
  WriteTestFile(IndexPath(CheckpointPrefix()), AsTable(bytes));
  const absl::StatusOr<Checkpoint> checkpoint = Checkpoint::Open(CheckpointPrefix());
  return checkpoint.ok() && checkpoint->Read("plain").ok() + checkpoint->Read("text").ok() +
                                    checkpoint->Read("sliced").ok() +
                                    checkpoint->Read("sliced", "2 2 -:1,1").ok() ==
                                4;
}

Seeds CheckpointSeeds() {
  static const std::map<std::string, std::string> index =
      Checkpoint::Open(CheckpointPrefix())->index();
  return {SerializeSortedTable(index), SerializeSortedTable(index, Compression::kSnappy),
          absl::StrJoin(index, "\r\n", absl::PairFormatter("\r\n"))};
}

// Imports the graph, and runs its last node with and without the optimizer.
bool AcceptsGraph(std::string_view bytes) {
  const std::shared_ptr<Budget> budget = Budget::Open(kMostMemory, kDefaultMaxNesting);
  const Budget::Scope scope(budget.get());
  absl::StatusOr<GraphDef> def = ParseGraphDef(bytes);
  if (!def.ok() || def->nodes.empty()) return false;
  const size_t last = def->nodes.size() - 1;
  const auto graph = std::make_shared<ModelGraph>(StandardOps());
  if (!graph->Import(*std::move(def)).ok() || !SerializeGraphDef(graph->Export()).ok())
    return false;
  Node* target = graph->NodeAt(last);
  bool has_run = true;
  for (const bool optimize : {false, true}) {
    Session session(graph, {.device = &TestDevice(),
                            .threads = 1,
                            .optimize = optimize,
                            .timeout = std::chrono::milliseconds(200),
                            .budget = budget});
    const Edge fetch = target->output();
    Tensor output;
    has_run &= session.Run({.fetches = {&fetch, 1}}, {}, {&output, 1}).ok();
  }
  return has_run;
}

Seeds GraphSeeds() {
  return {GraphDefBytes(R"(
    function more
      n = Arg int32
      list = Arg variant
    return n
    function step
      n = Arg int32
      list = Arg variant
      one = Const int32[]{1}
      less = Sub(n, one)
      longer = TensorListPushBack(list, less)
    return less, longer
    function twice
      n = Arg int32
      y = AddV2(n, n)
    return y
    two = Const int32[]{2}
    any = Const int32[]{-1}
    n = If(two, two) then_branch=twice else_branch=twice
    empty = EmptyTensorList(any, any) element_dtype=int32
    loop = While(n, empty) cond=more body=step
    y = TensorListStack(loop:1, any) element_dtype=int32
    return)"),
          GraphDefBytes(R"(
    x = Const float32[1,3,3,2]{1,2,3}
    v = VarHandleOp dtype=float32 shape=[2,2,2,1]
    first = Const float32[2,2,2,1]{1}
    init = AssignVariableOp(v, first)
    w = ReadVariableOp(v, ^init) dtype=float32
    conv = Conv2D(x, w) strides=[1,1,1,1] padding=SAME
    shape = Shape(conv)
    flag = Const bool[]{true}
    fork = Switch(conv, flag)
    left = Neg(fork)
    right = Relu(fork:1)
    join = Merge(left, right)
    y = Reshape(join, shape)
    return)"),
          SerializeGraphDef(ParseTextGraphDef(R"(
    node { name: "start" op: "Const" attr { key: "dtype" value { type: DT_BOOL } }
           attr { key: "value" value { tensor { dtype: DT_BOOL bool_val: true } } } }
    node { name: "enter" op: "Enter" input: "start" attr { key: "T" value { type: DT_BOOL } }
           attr { key: "frame_name" value { s: "f" } } }
    node { name: "merge" op: "Merge" input: ["enter", "next"] attr { key: "T" value { type: DT_BOOL } }
           attr { key: "N" value { i: 2 } } }
    node { name: "cond" op: "LoopCond" input: "merge" }
    node { name: "fork" op: "Switch" input: ["merge", "cond"] attr { key: "T" value { type: DT_BOOL } } }
    node { name: "not" op: "LogicalNot" input: "fork:1" }
    node { name: "next" op: "NextIteration" input: "not" attr { key: "T" value { type: DT_BOOL } } }
    node { name: "exit" op: "Exit" input: "fork" attr { key: "T" value { type: DT_BOOL } } })")
                                .value())
              .value()};
}

bool AcceptsNpy(std::string_view bytes) { return ParseNpy(bytes).ok(); }

Seeds NpySeeds() {
  const std::string header = "{'descr': '>U1', 'fortran_order': True, 'shape': (2, 1), }\n";
  return {SerializeNpy(ParseTensor("float32[2,3]{1}")).value(),
          SerializeNpy(ParseTensor("string[2]{a,bc}")).value(),
          "\x93NUMPY\2\0"s + static_cast<char>(header.size()) + "\0\0\0"s + header +
              "\0\0\0a\0\1\0\0"s};
}

bool AcceptsIr(std::string_view text) {
  const absl::StatusOr<ir::Module> module = ir::Parse(text);
  return module.ok() && ir::Parse(ir::Print(*module)).ok();
}

Seeds IrSeeds() {
  return {R"(symbols 3
    a = f32[s0,2] parameter
    i = i32[] parameter
    c = f32[2] constant {0.1,-inf}
    row = f32[2] view(a, i) offset=2*s0-2 strides=[1] scales=[-2]
    sum = f32[s0,2] update(a, c) strides=[1] by=add
    either = f32[2] conditional(i) {
      yield c
    } {
      fine = bool[] less(i, i)
      check(fine) "a \"message\"\n"
      yield row
    }
    top, at = f32[1], i64[] library_call(sum) callee=2 "TopKV2"
    yield either, top)"};
}

bool AcceptsFeature(std::string_view message) {
  Feature feature;
  if (!feature.Parse(message) || feature.dtype() == DataType::kInvalid) return false;
  // Of just the right size, so that a sanitizer sees a write past it.
  std::vector<std::string> strings(feature.size());
  std::vector<int64_t> integers(feature.size());
  std::vector<float> floats(feature.size());
  const void* const room = feature.dtype() == DataType::kString ? static_cast<void*>(strings.data())
                           : feature.dtype() == DataType::kInt64
                               ? static_cast<void*>(integers.data())
                               : floats.data();
  Tensor values = Tensor::Borrow(feature.dtype(), {feature.size()}, room);
  if (feature.size() > 0) feature.CopyTo(values, 0);
  return true;
}

bool AcceptsExample(std::string_view bytes) {
  bool is_sound = true;
  const auto read = [&](std::string_view message) { is_sound &= AcceptsFeature(message); };
  const auto visit = [&](FeatureMap map, std::string_view /*key*/, std::string_view message) {
    if (map == FeatureMap::kFeatures) return read(message);
    if (!ForEachStep(message, read)) is_sound = false;
  };
  return ForEachFeature(bytes, FeatureMap::kFeatureLists, visit) && is_sound;
}

Seeds ExampleSeeds() {
  const auto field = [](int number, const std::string& bytes) {
    return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
  };
  Seeds seeds;
  for (int kind = 1; kind <= 3; ++kind) {
    const std::string feature = field(kind, field(1, "\x81\1\2\3"));
    seeds.push_back(field(1, field(1, field(1, "key") + field(2, feature))) +
                    field(2, field(1, field(1, "key") + field(2, field(1, feature)))));
  }
  return seeds;
}

// Reads the bytes as a file of each format that datasets have, and accepts TFRecords or pairs of
// CSV.
bool AcceptsRecords(std::string_view bytes) {
  static const std::string path = NewFolder() + "/records";
  WriteTestFile(path, bytes);
  using Record = absl::StatusOr<std::optional<std::string>>;
  const auto has_records = [](absl::FunctionRef<Record(RecordFile&)> next) {
    const std::unique_ptr<RecordFile> file =
        RecordFile::Open({.is_unrestricted = true}, path, "").value();
    for (bool has_any = false;; has_any = true) {
      const Record record = next(*file);
      if (!record.ok() || !record->has_value()) return record.ok() && has_any;
    }
  };
  const auto next_pair = [](RecordFile& file) -> Record {
    const CsvFormat pairs = {
        .delimiter = ",", .has_quotes = true, .absent = "", .fields = 2, .selected = {}};
    ASSIGN_OR_RETURN(std::optional<std::string> record, file.NextCsvRecord(',', true));
    if (record.has_value())
      RETURN_IF_ERROR(
          pairs.ForEachField(*record, [](auto... /*field*/) { return absl::OkStatus(); }));
    return record;
  };
  has_records([](RecordFile& file) { return file.NextLine(); });
  has_records([](RecordFile& file) { return file.NextFixed({1, 3, 2, 2}); });
  const bool is_csv = has_records(next_pair);
  return has_records([](RecordFile& file) { return file.NextTfRecord(); }) || is_csv;
}

Seeds RecordSeeds() {
  return {"a,\"b\"\"\n,\"\r\n,1\r2,3",
          "\x01\x00\x00\x00\x00\x00\x00\x00\x01\x75\xde\x41\x78\x50\x3d\xaa\x61"s};
}

bool AcceptsStableHlo(std::string_view bytes) {
  const absl::StatusOr<stablehlo::Module> module = stablehlo::ReadModule(bytes);
  if (!module.ok()) return false;
  xla::Builder builder(StandardOps(), "fuzzed",
                       [](const Region& region) { return FunctionRef{region.name}; });
  const absl::StatusOr<xla::Edges> results =
      stablehlo::Import(*module, {.callbacks = {{"callback"}}}, builder);
  return results.ok() && builder.Finish(*results).ok();
}

Seeds StableHloSeeds() {
  Seeds seeds;
  for (const StableHloCase& program : StableHloCases()) {
    // A mutation of a small module is likelier to hit an operation than a source location.
    const std::string& module = program.attrs["module"].text();
    if (module.size() < 1500) seeds.push_back(module);
  }
  return seeds;
}

constexpr FuzzTarget kTargets[] = {
    {"checkpoint", AcceptsCheckpoint, CheckpointSeeds},
    {"example", AcceptsExample, ExampleSeeds},
    {"forest", AcceptsForest, ForestSeeds},
    {"graph", AcceptsGraph, GraphSeeds},
    {"ir", AcceptsIr, IrSeeds},
    {"npy", AcceptsNpy, NpySeeds},
    {"records", AcceptsRecords, RecordSeeds},
    {"scann", AcceptsScannIndex, ScannIndexSeeds},
    {"stablehlo", AcceptsStableHlo, StableHloSeeds},
};

}  // namespace

std::span<const FuzzTarget> FuzzTargets() { return kTargets; }

}  // namespace runnel
