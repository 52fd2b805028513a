#ifndef RUNNEL_KERNELS_ONEDNN_RUNTIME_H_
#define RUNNEL_KERNELS_ONEDNN_RUNTIME_H_

#include <unordered_map>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "framework/ops/window.h"
#include "framework/tensor/tensor.h"
#include "oneapi/dnnl/dnnl.hpp"

namespace runnel {

// What all the oneDNN kernels share. Primitives come from oneDNN's own cache, which all threads
// share and which holds at most 1,024.

const dnnl::engine& OneDnnEngine();

// Whether oneDNN may use all the instructions of `isa` on this processor.
bool OneDnnUses(dnnl::cpu_isa isa);

// Calls `create`, which makes primitives for a pool of `threads`. Returns false if oneDNN declines.
bool CreatePrimitives(int threads, absl::FunctionRef<void()> create);

using PrimitiveArguments = std::unordered_map<int, dnnl::memory>;
absl::Status Execute(const dnnl::primitive& primitive, const PrimitiveArguments& arguments,
                     Workers& workers);

dnnl::memory Wrap(const dnnl::memory::desc& layout, const Tensor& tensor);

// A window in oneDNN's terms, over float32 images whose channels come last.
struct OneDnnWindow {
  explicit OneDnnWindow(const Window& window);
  dnnl::memory::desc Input(int64_t channels) const { return Image(input, channels); }
  dnnl::memory::desc Output(int64_t channels) const { return Image(output, channels); }

  int64_t batch;
  dnnl::memory::dims input, output, sizes, strides, gaps, pad_before, pad_after;

 private:
  dnnl::memory::desc Image(const dnnl::memory::dims& spatial, int64_t channels) const;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_RUNTIME_H_
