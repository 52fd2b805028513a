#include "kernels/onednn/layer_kernels.h"

#include <atomic>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>

#include "framework/graph.h"
#include "framework/ops/epilogue_ops.h"
#include "kernels/cpu/simd/reduce_loops.h"
#include "kernels/onednn/runtime.h"

namespace runnel {
namespace {

// Makes the description of a primitive for the node's present shapes.
using Describe = std::function<dnnl::primitive_desc(KernelContext&)>;

// A sum is finite only if all its terms are. One that overflows merely costs a detour.
bool IsFinite(const Tensor& tensor, Workers& workers) {
  const ReduceLoops sum = FindReduceLoops("Sum", DataType::kFloat32);
  std::atomic<bool> finite = true;
  ParallelFor(workers, tensor.size(), 0.05, [&](int64_t begin, int64_t end) {
    float total = 0;
    sum.rows(tensor.data<float>() + begin, &total, 1, end - begin);
    if (!std::isfinite(total)) finite = false;
  });
  return finite;
}

class LayerKernel final : public Kernel {
 public:
  LayerKernel(std::unique_ptr<Kernel> twin, Describe describe, int64_t least_size)
      : Kernel(twin->outputs()),
        twin_(std::move(twin)),
        describe_(std::move(describe)),
        least_size_(least_size) {}

  absl::Status Run(KernelContext& c) const override {
    if (c.input(0).size() < least_size_ || c.output(0).size() == 0) return twin_->Run(c);
    auto& prepared = c.state<std::optional<Prepared>>();
    if (!prepared.has_value()) {
      prepared.emplace();
      CreatePrimitives(c.workers().size(), [&] {
        const dnnl::primitive_desc description = describe_(c);
        *prepared = {dnnl::primitive(description), description.src_desc(), description.dst_desc()};
      });
    }
    if (!prepared->primitive || !IsFinite(c.input(0), c.workers())) return twin_->Run(c);
    return Execute(prepared->primitive,
                   {{DNNL_ARG_SRC, Wrap(prepared->input, c.input(0))},
                    {DNNL_ARG_DST, Wrap(prepared->output, c.output(0))}},
                   c.workers());
  }

 private:
  struct Prepared {
    dnnl::primitive primitive;  // Empty if oneDNN has declined.
    dnnl::memory::desc input, output;
  };

  const std::unique_ptr<Kernel> twin_;
  const Describe describe_;
  const int64_t least_size_;
};

Describe DescribeActivation(const Node& node) {
  struct Entry {
    std::string_view name;
    dnnl::algorithm algorithm;
    float alpha = 0, beta = 0;
  };
  using enum dnnl::algorithm;
  const std::string& name = node.Is(kActivationOp) ? node.attrs["activation"].text() : node.op;
  for (const Entry& entry :
       std::initializer_list<Entry>{{"Relu", eltwise_relu},
                                    {"Relu6", eltwise_clip_v2, 0, 6},
                                    {"LeakyRelu", eltwise_relu, node.attrs["alpha"].real()},
                                    {"Elu", eltwise_elu, 1},
                                    {"Tanh", eltwise_tanh},
                                    {"Sigmoid", eltwise_logistic},
                                    {"Swish", eltwise_swish, 1},
                                    {"Gelu", eltwise_gelu_erf},
                                    {"GeluTanh", eltwise_gelu_tanh}}) {
    if (entry.name != name) continue;
    return [entry](KernelContext& c) {
      const dnnl::memory::desc flat({c.input(0).size()}, dnnl::memory::data_type::f32,
                                    dnnl::memory::format_tag::a);
      return dnnl::eltwise_forward::primitive_desc(
          OneDnnEngine(), dnnl::prop_kind::forward_inference, entry.algorithm, flat, flat,
          entry.alpha, entry.beta);
    };
  }
  return nullptr;
}

Describe DescribePooling(const Node& node) {
  const dnnl::algorithm algorithm = node.op.starts_with("Max")
                                        ? dnnl::algorithm::pooling_max
                                        : dnnl::algorithm::pooling_avg_exclude_padding;
  return [algorithm](KernelContext& c) {
    const OneDnnWindow window(c.plan<Window>());
    const int64_t channels = c.input(0).shape().back();
    return dnnl::pooling_forward::primitive_desc(
        OneDnnEngine(), dnnl::prop_kind::forward_inference, algorithm, window.Input(channels),
        window.Output(channels), window.strides, window.sizes, window.gaps, window.pad_before,
        window.pad_after);
  };
}

KernelFactory Factory(Describe (*describe)(const Node&), const KernelRegistry& twins,
                      int64_t least_size) {
  return [describe, &twins, least_size](const Node& node) -> std::unique_ptr<Kernel> {
    Describe description = node.output_types[0] == DataType::kFloat32 ? describe(node) : nullptr;
    absl::StatusOr<std::unique_ptr<Kernel>> twin = twins.Create(node);
    return description && twin.ok()
               ? std::make_unique<LayerKernel>(*std::move(twin), std::move(description), least_size)
               : nullptr;
  };
}

}  // namespace

void RegisterOneDnnPooling(std::initializer_list<std::string_view> ops, KernelRegistry& kernels,
                           const KernelRegistry& twins, int64_t least_size) {
  for (const std::string_view op : ops)
    kernels.AddFactory(op, Factory(DescribePooling, twins, least_size));
}

void RegisterOneDnnActivations(KernelRegistry& kernels, const KernelRegistry& twins,
                               int64_t least_size) {
  const KernelFactory factory = Factory(DescribeActivation, twins, least_size);
  for (const char* op : {"Relu", "Relu6", "LeakyRelu", "Elu", "Tanh", "Sigmoid"})
    kernels.AddFactory(op, factory);
  kernels.AddFactory(kActivationOp, factory);
}

}  // namespace runnel
