// The odds and ends of c_api_experimental.h.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <span>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "api/c/c_function.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/client_options.h"
#include "tensorflow/c/c_api_experimental.h"

namespace runnel {
namespace {

// XLA's flags, which are only reported back.
std::atomic<bool> compiles_lazily = true, compiles_on_cpu = false, clusters = false,
                  folds_nothing = false;

void AppendNodes(std::span<const NodeDef> nodes, std::string& text) {
  for (const NodeDef& node : nodes) {
    absl::StrAppend(&text, "  ", node.name, " = ", node.op, "(", absl::StrJoin(node.inputs, ", "),
                    ") ", node.attrs.ToString(), "\n");
  }
}

void AppendFunction(const Function& function, std::string& text) {
  const auto append_name = [](std::string* out, const ArgDef& arg) { out->append(arg.name); };
  absl::StrAppend(&text, "function ", function.name(), "(",
                  absl::StrJoin(function.signature.inputs, ", ", append_name), ")\n");
  AppendNodes(function.nodes, text);
  for (const auto& [output, source] : function.results)
    absl::StrAppend(&text, "  return ", output, " = ", source, "\n");
}

// The caller frees the result.
char* NewText(size_t* length, absl::FunctionRef<void(std::string&)> write) {
  *length = 0;
  return OrNull<char>([&] {
    std::string text;
    write(text);
    char* const copy = strdup(text.c_str());
    if (copy != nullptr) *length = std::strlen(copy);
    return copy;
  });
}

}  // namespace
}  // namespace runnel

TF_Buffer* TF_CreateConfig(unsigned char enable_xla, unsigned char allow_gpu_growth,
                           unsigned int cpu_devices) {
  return runnel::OrNull<TF_Buffer>([&] {
    const int devices =
        static_cast<int>(std::min<unsigned>(cpu_devices, std::numeric_limits<int>::max()));
    const std::string bytes =
        runnel::MakeConfigProto(enable_xla != 0, allow_gpu_growth != 0, devices);
    return TF_NewBufferFromString(bytes.data(), bytes.size());
  });
}

TF_Buffer* TF_CreateRunOptions(unsigned char enable_full_trace) {
  return runnel::OrNull<TF_Buffer>([&] {
    const std::string bytes = runnel::MakeRunOptions(enable_full_trace != 0);
    return TF_NewBufferFromString(bytes.data(), bytes.size());
  });
}

void TF_EnableXLACompilation(TF_SessionOptions* /*options*/, unsigned char /*enable*/) {}

void TF_InitMain(const char* /*usage*/, int* /*argc*/, char*** /*argv*/) {}

unsigned char TF_SetXlaEnableLazyCompilation(unsigned char enable) {
  return runnel::compiles_lazily.exchange(enable != 0) ? 1 : 0;
}

unsigned char TF_SetTfXlaCpuGlobalJit(unsigned char enable) {
  return runnel::compiles_on_cpu.exchange(enable != 0) ? 1 : 0;
}

void TF_SetXlaAutoJitMode(const char* mode) {
  // The mode is a level, "fusible" or "single-gpu(level)".
  const std::string_view level = absl::StripPrefix(mode, "single-gpu(");
  runnel::clusters = level.starts_with('1') || level.starts_with('2') || level == "fusible";
}

unsigned char TF_GetXlaAutoJitEnabled() { return runnel::clusters ? 1 : 0; }
void TF_SetXlaMinClusterSize(int /*size*/) {}
void TF_SetXlaConstantFoldingDisabled(unsigned char disable) {
  runnel::folds_nothing = disable != 0;
}
unsigned char TF_GetXlaConstantFoldingDisabled() { return runnel::folds_nothing ? 1 : 0; }

const char* TF_GraphDebugString(TF_Graph* graph, size_t* length) {
  return runnel::NewText(length, [&](std::string& text) {
    const runnel::GraphDef def = graph->graph->model()->Export();
    for (const runnel::Function& function : def.functions) runnel::AppendFunction(function, text);
    text += "graph\n";
    runnel::AppendNodes(def.nodes, text);
  });
}

char* TF_FunctionDebugString(TF_Function* function, size_t* length) {
  return runnel::NewText(
      length, [&](std::string& text) { runnel::AppendFunction(function->function, text); });
}

int TF_PickUnusedPortOrDie() {
  const int handle = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (handle < 0) return -1;
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  const bool is_bound =
      bind(handle, generic, size) == 0 && getsockname(handle, generic, &size) == 0;
  close(handle);
  return is_bound ? ntohs(address.sin_port) : -1;
}
