#include "kernels/onednn/layer_kernels.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <functional>
#include <memory>
#include <optional>

#include "framework/graph/graph.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/platform/dispatch.h"
#include "kernels/onednn/runtime.h"

namespace runnel {
namespace {

// Makes the description of a primitive for the node's present shapes.
using Describe = std::function<dnnl::primitive_desc(KernelContext&)>;

// Adding 1 to an exponent carries into the sign only for NaN and infinity.
struct FiniteLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static bool Run(const float* values, int64_t count) {
    constexpr uint32_t kExponent = 0x7F800000, kOne = 0x00800000;
    uint32_t carries = 0;
    for (int64_t i = 0; i < count; ++i)
      carries |= (std::bit_cast<uint32_t>(values[i]) & kExponent) + kOne;
    return carries >> 31 == 0;
  }
};

bool IsFinite(const Tensor& tensor, Workers& workers) {
  std::atomic<bool> finite = true;
  ParallelFor(workers, tensor.size(), 0.05, [&](int64_t begin, int64_t end) {
    if (!Vectorized<FiniteLoop>()(tensor.data<float>() + begin, end - begin)) finite = false;
  });
  return finite;
}

class LayerKernel final : public Kernel {
 public:
  LayerKernel(std::unique_ptr<Kernel> fallback, Describe describe, int64_t least_size)
      : Kernel(fallback->outputs()),
        fallback_(std::move(fallback)),
        describe_(std::move(describe)),
        least_size_(least_size) {}

  absl::Status Run(KernelContext& c) const override {
    if (c.input(0).size() < least_size_ || c.output(0).size() == 0) return fallback_->Run(c);
    auto& prepared = c.state<std::optional<Prepared>>();
    if (!prepared.has_value()) {
      prepared.emplace();
      CreatePrimitives(c.workers().size(), [&] {
        const dnnl::primitive_desc description = describe_(c);
        *prepared = {dnnl::primitive(description), description.src_desc(), description.dst_desc()};
      });
    }
    if (!prepared->primitive || !IsFinite(c.input(0), c.workers())) return fallback_->Run(c);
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

  const std::unique_ptr<Kernel> fallback_;
  const Describe describe_;
  const int64_t least_size_;
};

struct Eltwise {
  std::string_view name;
  dnnl::algorithm algorithm;
  float alpha = 0, beta = 0;
};

constexpr Eltwise kActivations[] = {{"Relu", dnnl::algorithm::eltwise_relu},
                                    {"Relu6", dnnl::algorithm::eltwise_clip_v2, 0, 6},
                                    {"LeakyRelu", dnnl::algorithm::eltwise_relu},
                                    {"Elu", dnnl::algorithm::eltwise_elu, 1},
                                    {"Tanh", dnnl::algorithm::eltwise_tanh},
                                    {"Sigmoid", dnnl::algorithm::eltwise_logistic},
                                    {"Swish", dnnl::algorithm::eltwise_swish, 1},
                                    {"Gelu", dnnl::algorithm::eltwise_gelu_erf},
                                    {"GeluTanh", dnnl::algorithm::eltwise_gelu_tanh}};

// Null unless the node is the activation `name`.
Describe DescribeActivation(const Node& node, std::string_view name) {
  if (name != (node.Is(kActivationOp) ? node.attrs["activation"].text() : node.op)) return nullptr;
  return [name, alpha = node.attrs["alpha"].real()](KernelContext& c) {
    return DescribeOneDnnActivation(
        name, alpha,
        {{c.input(0).size()}, dnnl::memory::data_type::f32, dnnl::memory::format_tag::a});
  };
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

KernelFactory Factory(const std::function<Describe(const Node&)>& describe,
                      const KernelRegistry& own_kernels, int64_t least_size) {
  return [describe, &own_kernels, least_size](const Node& node) -> std::unique_ptr<Kernel> {
    Describe description = node.output_types[0] == DataType::kFloat32 ? describe(node) : nullptr;
    absl::StatusOr<std::unique_ptr<Kernel>> fallback = own_kernels.Create(node);
    return description && fallback.ok()
               ? std::make_unique<LayerKernel>(*std::move(fallback), std::move(description),
                                               least_size)
               : nullptr;
  };
}

}  // namespace

void RegisterOneDnnPooling(std::initializer_list<std::string_view> ops, KernelRegistry& kernels,
                           const KernelRegistry& own_kernels, int64_t least_size) {
  for (const std::string_view op : ops)
    kernels.AddFactory(op, Factory(DescribePooling, own_kernels, least_size));
}

std::vector<std::string_view> OneDnnActivations() {
  std::vector<std::string_view> names;
  for (const Eltwise& activation : kActivations) names.push_back(activation.name);
  return names;
}

dnnl::primitive_desc DescribeOneDnnActivation(std::string_view name, float alpha,
                                              const dnnl::memory::desc& layout) {
  const Eltwise& it = *std::ranges::find(kActivations, name, &Eltwise::name);
  return dnnl::eltwise_forward::primitive_desc(OneDnnEngine(), dnnl::prop_kind::forward_inference,
                                               it.algorithm, layout, layout,
                                               name == "LeakyRelu" ? alpha : it.alpha, it.beta);
}

void RegisterOneDnnActivation(std::string_view name, KernelRegistry& kernels,
                              const KernelRegistry& own_kernels, int64_t least_size) {
  const KernelFactory factory = Factory(
      [name](const Node& node) { return DescribeActivation(node, name); }, own_kernels, least_size);
  kernels.AddFactory(kActivationOp, factory);
  // Swish and GELU are no ops of their own.
  if (name != "Swish" && !name.starts_with("Gelu")) kernels.AddFactory(name, factory);
}

}  // namespace runnel
