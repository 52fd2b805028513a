#include "kernels/onednn/runtime.h"

#include <algorithm>
#include <functional>

#include "framework/base/errors.h"
#include "oneapi/dnnl/dnnl_threadpool.hpp"

namespace runnel {
namespace {

class PoolAdapter final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit PoolAdapter(Workers& workers) : workers_(workers) {}

  int get_num_threads() const override { return workers_.size(); }
  bool get_in_parallel() const override { return in_parallel_; }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}
  void parallel_for(int count, const std::function<void(int, int)>& task) override {
    in_parallel_ = true;
    workers_.Run(count,
                 [&](int64_t index, int /*worker*/) { task(static_cast<int>(index), count); });
    in_parallel_ = false;
  }

 private:
  Workers& workers_;
  bool in_parallel_ = false;
};

}  // namespace

const dnnl::engine& OneDnnEngine() {
  static const auto* const engine = [] {
    // The cache keeps the code of 1,024 shapes by default, and so grows for long after a start.
    constexpr int kCachedPrimitives = 32;
    dnnl::set_primitive_cache_capacity(kCachedPrimitives);
    return new dnnl::engine(dnnl::engine::kind::cpu, 0);
  }();
  return *engine;
}

bool OneDnnUses(dnnl::cpu_isa isa) {
  const auto bits = static_cast<unsigned>(isa);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

bool CreatePrimitives(int threads, absl::FunctionRef<void()> create) {
  dnnl_threadpool_interop_set_max_concurrency(threads);
  try {
    create();
    return true;
  } catch (const dnnl::error&) {
    return false;
  }
}

absl::Status Execute(const dnnl::primitive& primitive, const PrimitiveArguments& arguments,
                     Workers& workers) {
  dnnl_threadpool_interop_set_max_concurrency(workers.size());
  try {
    PoolAdapter pool(workers);
    primitive.execute(dnnl::threadpool_interop::make_stream(OneDnnEngine(), &pool), arguments);
    return absl::OkStatus();
  } catch (const dnnl::error& error) {
    if (error.status == dnnl_out_of_memory) return ResourceExhausted("oneDNN is out of memory");
    return Internal("oneDNN: %s; RUNNEL_ONEDNN=0 avoids it", error.what());
  }
}

dnnl::memory Wrap(const dnnl::memory::desc& layout, const Tensor& tensor) {
  return {layout, OneDnnEngine(), const_cast<void*>(tensor.data())};
}

OneDnnWindow::OneDnnWindow(const Window& window) : batch(window.batch) {
  for (const WindowAxis& axis : std::span(window.axes).last(window.spatial_rank)) {
    input.push_back(axis.input);
    output.push_back(axis.output);
    sizes.push_back(axis.size);
    strides.push_back(axis.stride);
    gaps.push_back(axis.dilation - 1);
    pad_before.push_back(axis.pad_before);
    pad_after.push_back(std::max<int64_t>(axis.overhang(), 0));
  }
}

dnnl::memory::desc OneDnnWindow::Image(const dnnl::memory::dims& spatial, int64_t channels) const {
  dnnl::memory::dims dims = {batch, channels};
  dims.insert(dims.end(), spatial.begin(), spatial.end());
  return {dims, dnnl::memory::data_type::f32,
          spatial.size() == 2 ? dnnl::memory::format_tag::nhwc : dnnl::memory::format_tag::ndhwc};
}

}  // namespace runnel
