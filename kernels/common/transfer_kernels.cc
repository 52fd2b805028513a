#include <memory>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/execution/stream.h"
#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/transfer_ops.h"
#include "framework/tensor/variant.h"
#include "framework/weights/device_form.h"
#include "framework/weights/weight_store.h"
#include "kernels/common/common_kernels.h"

namespace runnel {
namespace {

using Copier = absl::StatusOr<Tensor> (*)(const Tensor&, KernelContext&);

absl::StatusOr<Tensor> Upload(const Tensor& tensor, KernelContext& c) {
  Stream& stream = *c.run().stream;
  ASSIGN_OR_RETURN(Tensor copy,
                   Tensor::Allocate(tensor.dtype(), tensor.shape(), stream.allocator()));
  RETURN_IF_ERROR(stream.CopyToDevice(tensor.data(), copy.data(), tensor.byte_size()));
  return copy;
}

absl::StatusOr<Tensor> Download(const Tensor& tensor, KernelContext& c) {
  ASSIGN_OR_RETURN(Tensor copy, c.buffers().Allocate(tensor.dtype(), tensor.shape()));
  RETURN_IF_ERROR(c.run().stream->CopyToHost({{{tensor.data(), copy.data(), tensor.byte_size()}}}));
  return copy;
}

// Applies `kCopy` to a plain tensor, or to those inside a variant.
template <Copier kCopy>
absl::Status Copy(KernelContext& c) {
  const auto copy = [&](Tensor leaf) -> absl::StatusOr<Tensor> {
    if (kPlainTypes.contains(leaf.dtype())) return kCopy(leaf, c);
    return leaf;
  };
  ASSIGN_OR_RETURN(c.output(0), MapLeaves(c.input(0), copy));
  return absl::OkStatus();
}

absl::Status CopyWeights(KernelContext& c) {
  // A variable that keeps changing is state, and a lasting copy of each value would not pay.
  constexpr int kMaxVersions = 4;
  struct Last {
    Tensor original = {}, copy = {};
    std::shared_ptr<Weight> weight = nullptr;
    int versions = 0;
  };
  Last& last = c.state<Last>();
  const Tensor& weights = c.input(0);
  if (!last.copy.has_value() || last.original.data() != weights.data() ||
      last.original.shape() != weights.shape()) {
    Stream& stream = *c.run().stream;
    if (last.copy.has_value()) stream.Hold(last.copy);
    if (last.versions >= kMaxVersions || weights.is_borrowed()) {
      last = {.versions = last.versions};
      return Copy<Upload>(c);
    }
    last.weight = c.run().weights->Intern(std::make_shared<Weight>(weights));
    ASSIGN_OR_RETURN(last.copy, GetDeviceForm(*last.weight, stream));
    last.copy.Reshape(weights.shape());
    stream.Hold(last.copy);
    last.original = weights;
    ++last.versions;
  }
  c.output(0) = last.copy;
  return absl::OkStatus();
}

// Uploads a large constant from whichever form the host has it in.
class CopyConstant final : public Kernel {
 public:
  explicit CopyConstant(std::shared_ptr<Weight> weight)
      : Kernel(Outputs::kSetByKernel), weight_(std::move(weight)) {}

  bool holds_weight(int /*input*/) const override { return true; }

  absl::Status Run(KernelContext& c) const override {
    auto& copy = c.state<Tensor>();
    if (!copy.has_value()) {
      ASSIGN_OR_RETURN(copy, GetDeviceForm(*weight_, *c.run().stream));
      c.run().stream->Hold(copy);
    }
    c.output(0).ShareAs(copy, c.input(0).shape());
    return absl::OkStatus();
  }

 private:
  const std::shared_ptr<Weight> weight_;
};

absl::Status WaitForChecks(KernelContext& c) { return c.run().stream->WaitForChecks(); }

}  // namespace

void RegisterTransferKernels(KernelRegistry& kernels) {
  kernels.AddFactory(kCopyToDeviceOp, [](const Node& node) -> std::unique_ptr<Kernel> {
    const Literal* constant = ConstantLiteral(node.inputs[0]);
    if (constant != nullptr && constant->weight != nullptr)
      return std::make_unique<CopyConstant>(constant->weight);
    const bool is_kept =
        node.attrs[kIsWeightAttr].boolean() && kPlainTypes.contains(node.output_types[0]);
    return MakeKernel(is_kept ? CopyWeights : Copy<Upload>, Outputs::kSetByKernel);
  });
  kernels.Add(kCopyToHostOp, Copy<Download>, Outputs::kSetByKernel);
  kernels.Add(kWaitForChecksOp, WaitForChecks);
}

}  // namespace runnel
