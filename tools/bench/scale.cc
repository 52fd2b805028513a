// Shows how the time to a first result, and peak memory, grow with a model's nodes and weights.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "api/engine/model.h"
#include "common_runtime/formats/checkpoint_writer.h"
#include "common_runtime/formats/graph_def.h"
#include "testing/model_files.h"

namespace runnel {
namespace {

constexpr int64_t kFloatsInATable = 2'500'000;  // 10 MB.

// Keeps what `body` allocates from counting for whatever comes next.
void InChild(const std::function<void()>& body) {
  if (fork() == 0) {
    body();
    std::fflush(stdout);
    _exit(0);
  }
  wait(nullptr);
}

// Adds a layer that takes `last` and `weights`, and returns its name.
std::string AddLayer(const std::string& op, const std::string& last, const std::string& weights,
                     GraphDef& graph) {
  graph.nodes.push_back({.name = weights + "/" + op,
                         .op = op,
                         .inputs = {last, weights},
                         .attrs = {{"T", DataType::kFloat32}}});
  return graph.nodes.back().name;
}

NodeDef Constant(const std::string& name, const Tensor& value) {
  return {.name = name,
          .op = "Const",
          .attrs = {{"dtype", value.dtype()}, {"value", Literal::Of(value)}}};
}

void WriteChain(const std::string& folder, int nodes) {
  GraphDef graph = {{{.name = "x", .op = "Placeholder", .attrs = {{"dtype", DataType::kFloat32}}}},
                    {}};
  std::string last = "x";
  for (int layer = 0; layer < nodes / 2; ++layer) {
    const std::string name = absl::StrCat("w", layer);
    graph.nodes.push_back(Constant(name, Tensor::Scalar(static_cast<float>(layer))));
    last = AddLayer(layer % 2 == 0 ? "AddV2" : "Maximum", last, name, graph);
  }
  WriteTestFile(folder + "/graph.pb", SerializeGraphDef(graph).value());
}

Tensor Table(int number) {
  Tensor table = Tensor::Allocate(DataType::kFloat32, {kFloatsInATable}).value();
  for (int64_t i = 0; i < kFloatsInATable; ++i)
    table.data<float>()[i] = static_cast<float>(i + number);
  return table;
}

void WriteFrozen(const std::string& folder, int tables) {
  GraphDef graph = {{{.name = "x", .op = "Placeholder", .attrs = {{"dtype", DataType::kFloat32}}}},
                    {}};
  std::string last = "x";
  for (int i = 0; i < tables; ++i) {
    graph.nodes.push_back(Constant(absl::StrCat("w", i), Table(i)));
    last = AddLayer("AddV2", last, absl::StrCat("w", i), graph);
  }
  WriteTestFile(folder + "/graph.pb", SerializeGraphDef(graph).value());
}

void WriteWithVariables(const std::string& folder, int tables) {
  std::string graph = "y0 = Arg float32[]\nprefix = Const string[]{}\nall = Const string[1]{}\n",
              assignments;
  CheckpointWriter writer;
  for (int i = 0; i < tables; ++i) {
    writer.Add(absl::StrCat("w", i), Table(i)).IgnoreError();
    absl::StrAppend(
        &graph,
        absl::StrFormat(
            "w%1$d = VarHandleOp dtype=float32 shape=[%3$d]\nname%1$d = Const string[1]{w%1$d}\n"
            "saved%1$d = RestoreV2(prefix, name%1$d, all) dtypes=[float32]\nassign%1$d = "
            "AssignVariableOp(w%1$d, saved%1$d)\n"
            "read%1$d = ReadVariableOp(w%1$d) dtype=float32\ny%2$d = AddV2(y%1$d, read%1$d)\n",
            i, i + 1, kFloatsInATable));
    absl::StrAppend(&assignments, i == 0 ? "" : ", ", "^assign", i);
  }
  writer.Write(folder + "/variables/variables").IgnoreError();
  WriteSavedModel(folder, absl::StrCat(graph, "restore = NoOp(", assignments, ")\nreturn"),
                  absl::StrFormat(R"(
    saver_def { filename_tensor_name: "prefix:0" restore_op_name: "restore" }
    signature_def { key: "serving_default" value {
      inputs { key: "x" value { name: "y0:0" } } outputs { key: "y" value { name: "y%1$d:0" } } } })",
                                  tables));
}

double PeakMegabytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

void Measure(const std::string& title, const std::string& file,
             const std::function<void(const std::string&)>& write) {
  const std::string folder = NewFolder();
  InChild([&] { write(folder); });
  InChild([&] {
    const double before = PeakMegabytes();
    const auto start = std::chrono::steady_clock::now();
    LoadedModel model = LoadedModel::Read(folder + file, std::nullopt).value();
    const absl::Status opened = model.Open(Settings{.jit = "off"});
    const double loaded = PeakMegabytes() - before;
    const absl::Status ran =
        opened.ok() ? model.Run(**model.FindSignature(""), {{"x", Tensor::Scalar(1.0F)}}).status()
                    : opened;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("%-28s %6.2f s, peak %5.0f MB after loading and %5.0f MB after a call: %s\n",
                title.c_str(), taken.count(), loaded, PeakMegabytes() - before,
                ran.ToString().c_str());
  });
  std::filesystem::remove_all(folder);
}

void MeasureAll() {
  for (const int nodes : {10'000, 100'000})
    Measure(absl::StrCat(nodes, " nodes"), "/graph.pb",
            [&](const auto& folder) { WriteChain(folder, nodes); });
  for (const int tables : {10, 100}) {
    Measure(absl::StrCat(10 * tables, " MB of variables"), "",
            [&](const auto& folder) { WriteWithVariables(folder, tables); });
    Measure(absl::StrCat(10 * tables, " MB of constants"), "/graph.pb",
            [&](const auto& folder) { WriteFrozen(folder, tables); });
  }
}

}  // namespace

}  // namespace runnel

int main() { runnel::MeasureAll(); }
