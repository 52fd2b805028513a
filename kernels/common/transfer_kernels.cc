#include "kernels/common/transfer_kernels.h"

#include <memory>
#include <utility>

#include "framework/errors.h"
#include "framework/graph.h"
#include "framework/ops/transfer_ops.h"
#include "framework/stream.h"
#include "framework/variant.h"
#include "framework/weights/device_form.h"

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
    Tensor original, copy;
    int versions = 0;
  };
  Last& last = c.state<Last>();
  const Tensor& weights = c.input(0);
  if (!last.copy.has_value() || last.original.data() != weights.data() ||
      last.original.shape() != weights.shape()) {
    Stream& stream = *c.run().stream;
    if (last.copy.has_value()) stream.Hold(last.copy);
    if (last.versions >= kMaxVersions || weights.is_borrowed()) {
      last.original = last.copy = Tensor();
      return Copy<Upload>(c);
    }
    ASSIGN_OR_RETURN(last.copy, GetDeviceForm(weights, *c.run().weights, stream));
    stream.Hold(last.copy);
    last.original = weights;
    ++last.versions;
  }
  c.output(0) = last.copy;
  return absl::OkStatus();
}

absl::Status WaitForChecks(KernelContext& c) { return c.run().stream->WaitForChecks(); }

}  // namespace

void RegisterTransferKernels(KernelRegistry& kernels) {
  kernels.AddFactory(kCopyToDeviceOp, [](const Node& node) {
    const bool is_kept =
        node.attrs[kIsWeightAttr].boolean() && kPlainTypes.contains(node.output_types[0]);
    return MakeKernel(is_kept ? CopyWeights : Copy<Upload>, Outputs::kSetByKernel);
  });
  kernels.Add(kCopyToHostOp, Copy<Download>, Outputs::kSetByKernel);
  kernels.Add(kWaitForChecksOp, WaitForChecks);
}

}  // namespace runnel
