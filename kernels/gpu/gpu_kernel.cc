#include "kernels/gpu/gpu_kernel.h"

#include <string>
#include <utility>

#include "framework/base/errors.h"

namespace runnel::gpu {
namespace {

class GpuKernel final : public Kernel {
 public:
  GpuKernel(const Node& node, GpuFunction function, bool allocates)
      : Kernel(Outputs::kSetByKernel),
        node_(node.Describe()),
        function_(std::move(function)),
        allocates_(allocates) {}

  absl::Status Run(KernelContext& c) const override {
    auto& stream = static_cast<GpuStream&>(*c.run().stream);
    stream.set_node(&node_);
    for (int i = 0; allocates_ && i < c.num_outputs(); ++i) {
      // Generated code that calls the kernel lends it the memory for its outputs.
      if (c.output(i).has_value() && c.output(i).is_borrowed()) continue;
      ASSIGN_OR_RETURN(c.output(i), stream.Allocate(c.output_dtype(i), c.output_shape(i)));
    }
    RETURN_IF_ERROR(function_(c, stream));
    return stream.status();
  }

 private:
  const std::string node_;
  const GpuFunction function_;
  const bool allocates_;
};

}  // namespace

std::unique_ptr<Kernel> MakeGpuKernel(const Node& node, GpuFunction function, Outputs outputs) {
  return std::make_unique<GpuKernel>(node, std::move(function), outputs != Outputs::kSetByKernel);
}

void AddGpuKernel(KernelRegistry& kernels, std::string_view op, TypeSet types,
                  const GpuFunction& function, Outputs outputs) {
  kernels.AddFactory(op, [=](const Node& node) {
    return node.num_outputs() > 0 && types.contains(node.output_types[0])
               ? MakeGpuKernel(node, function, outputs)
               : nullptr;
  });
}

Grid TeamsFor(int64_t items, int64_t terms, bool items_are_adjacent) {
  constexpr int64_t kEnoughThreads = 1 << 18, kLeastTermsEach = 4, kMostTermsEach = 1024;
  // Adjacent items share a block, so their teams are small. Otherwise a warp reads as one.
  const int32_t largest = items_are_adjacent ? 64 : kMaxTeamSize,
                coalesced = items_are_adjacent ? 1 : 32;
  int32_t size = 1;
  while (size < largest && size * kLeastTermsEach < terms &&
         (size < coalesced || items < kEnoughThreads / size || size * kMostTermsEach < terms))
    size *= 2;
  return {items, size, items_are_adjacent ? 1 : 0};
}

}  // namespace runnel::gpu
