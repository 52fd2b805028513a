// Times concurrent calls on one session of any libtensorflow, from C++, which has no global lock.
//
// Usage: serving LIBRARY SAVED_MODEL CALLERS OUTPUT_NODE [INPUT_NODE FILE.npy]...

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include "common_runtime/formats/file.h"
#include "tensorflow/c/c_api.h"
#include "tools/command/npy.h"

#define TF(name) reinterpret_cast<decltype(&TF_##name)>(dlsym(library, "TF_" #name))

namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::seconds kWarmUp{2}, kMeasured{3};

void* library = nullptr;

void Require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "serving: %s\n", otherwise);
  std::_Exit(1);
}

struct Call {
  TF_Session* session = nullptr;
  std::vector<TF_Output> feeds = {};
  std::vector<TF_Tensor*> values = {};
  TF_Output fetch = {};
};

// Returns the milliseconds of each call that ends after `start`.
std::vector<double> Repeat(const Call& call, Clock::time_point start) {
  const auto run = TF(SessionRun);
  const auto release = TF(DeleteTensor);
  TF_Status* const status = TF(NewStatus)();
  std::vector<double> latencies;
  for (Clock::time_point now = Clock::now(); now < start + kMeasured;) {
    TF_Tensor* output = nullptr;
    run(call.session, nullptr, call.feeds.data(), call.values.data(),
        static_cast<int>(call.feeds.size()), &call.fetch, &output, 1, nullptr, 0, nullptr, status);
    if (output == nullptr) Require(false, TF(Message)(status));
    release(output);
    const Clock::time_point began = std::exchange(now, Clock::now());
    if (now >= start)
      latencies.push_back(std::chrono::duration<double, std::milli>(now - began).count());
  }
  return latencies;
}

}  // namespace

int main(int argc, char** argv) {
  Require(argc >= 5 && argc % 2 == 1, "the first lines of serving.cc give the arguments");
  library = dlopen(argv[1], RTLD_NOW);
  Require(library != nullptr, dlerror());
  TF_Status* const status = TF(NewStatus)();
  TF_Graph* const graph = TF(NewGraph)();
  const char* const tag = "serve";
  Call call = {TF(LoadSessionFromSavedModel)(TF(NewSessionOptions)(), nullptr, argv[2], &tag, 1,
                                             graph, nullptr, status)};
  Require(call.session != nullptr, TF(Message)(status));
  const auto find = [&](const char* name) {
    TF_Operation* const operation = TF(GraphOperationByName)(graph, name);
    Require(operation != nullptr, "a node is not in the graph");
    return TF_Output{operation, 0};
  };
  call.fetch = find(argv[4]);
  for (int i = 5; i < argc; i += 2) {
    const runnel::Tensor value = runnel::ParseNpy(runnel::ReadFile(argv[i + 1]).value()).value();
    call.feeds.push_back(find(argv[i]));
    call.values.push_back(TF(AllocateTensor)(static_cast<TF_DataType>(value.dtype()),
                                             value.shape().dims().data(), value.rank(),
                                             value.byte_size()));
    std::copy_n(value.data<char>(), value.byte_size(),
                static_cast<char*>(TF(TensorData)(call.values.back())));
  }

  const Clock::time_point start = Clock::now() + kWarmUp;
  std::vector<std::vector<double>> each(std::max(std::atoi(argv[3]), 1));
  std::vector<std::jthread> callers;
  for (std::vector<double>& own : each) callers.emplace_back([&] { own = Repeat(call, start); });
  callers.clear();
  std::vector<double> all;
  for (const std::vector<double>& own : each) all.insert(all.end(), own.begin(), own.end());
  std::ranges::sort(all);
  std::printf("%zu callers: %zu calls a second, median %.3g ms, 99th percentile %.3g ms\n",
              each.size(), all.size() / kMeasured.count(), all[all.size() / 2],
              all[all.size() * 99 / 100]);
}
