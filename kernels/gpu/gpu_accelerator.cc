#include "kernels/gpu/gpu_accelerator.h"

#include <unistd.h>

#include <span>
#include <utility>

#include "common_runtime/executor/plan.h"
#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"
#include "framework/graph/resolve.h"
#include "framework/ops/transfer_ops.h"
#include "kernels/common/common_kernels.h"
#include "kernels/gpu/attention_kernel.h"
#include "kernels/gpu/copy_kernels.h"
#include "kernels/gpu/elementwise_kernels.h"
#include "kernels/gpu/gpu_kernels.h"
#include "kernels/gpu/image_kernels.h"
#include "kernels/gpu/reduction_kernels.h"
#include "kernels/gpu/runtime/gpu_stream.h"

namespace runnel::gpu {
namespace {

bool HandlesContainer(const Node& node) {
  return node.op.starts_with("TensorList") || node.op.starts_with("TensorArray") ||
         node.op.starts_with("Optional") || node.Is("EmptyTensorList");
}

// Lists, arrays and optionals keep their elements on the device. The arguments with dtypes of their
// own are indices, sizes, shapes and flows, which the host deals with.
std::vector<Memory> ContainerMemories(std::span<const ArgDef> args, const AttrMap& attrs,
                                      const std::vector<DataType>& dtypes) {
  std::vector<Memory> memories;
  for (const DataType dtype : dtypes) {
    const ArgDef& arg = *LocateArg(args, attrs, static_cast<int>(memories.size())).arg;
    const bool is_element = arg.type == DataType::kInvalid && arg.type_attr != "shape_type";
    memories.push_back(dtype == DataType::kVariant || (is_element && kPlainTypes.contains(dtype))
                           ? Memory::kDevice
                           : Memory::kHost);
  }
  return memories;
}

class GpuAccelerator final : public Accelerator {
 public:
  explicit GpuAccelerator(std::shared_ptr<Platform> platform) : platform_(std::move(platform)) {
    for (const auto add_kernels :
         {RegisterContractionKernels, RegisterCopyKernels, RegisterElementwiseKernels,
          RegisterGatherKernels, RegisterImageKernels, RegisterListReadKernels,
          RegisterListWriteKernels, RegisterOptionalKernels, RegisterPatternKernels,
          RegisterReductionKernels, RegisterTensorArrayKernels, RegisterTransferKernels}) {
      add_kernels(kernels_);
    }
    RegisterAttentionKernel(AttentionTiling(platform_->traits().processors), kernels_);
  }

  std::optional<Residence> Accept(const Node& node) const override {
    // A file may name these, but only placement may make them.
    if (node.Is(kCopyToDeviceOp) || node.Is(kCopyToHostOp) || node.Is(kWaitForChecksOp))
      return std::nullopt;
    if (!kernels_.Create(node).ok()) return std::nullopt;
    if (HandlesContainer(node)) {
      return Residence{ContainerMemories(node.def->inputs, node.attrs, node.input_types),
                       ContainerMemories(node.def->outputs, node.attrs, node.output_types),
                       /*is_required=*/true};
    }
    Residence residence = {std::vector(node.num_inputs(), Memory::kDevice),
                           std::vector(node.num_outputs(), Memory::kDevice)};
    for (const int input : ShapeValueInputs(node)) residence.inputs[input] = Memory::kHost;
    if (node.Is("SegmentSum")) residence.inputs[1] = Memory::kHost;
    if (node.Is("ZerosLike") || node.Is("OnesLike")) residence.inputs[0] = Memory::kEither;
    return residence;
  }

  const KernelRegistry& kernels() const override { return kernels_; }

  const AcceleratorTraits& traits() const override { return platform_->traits(); }
  bool is_usable() const override { return getpid() == process_; }
  Allocator& lasting_memory() const override { return platform_->lasting_memory(); }

  absl::StatusOr<std::shared_ptr<Stream>> OpenStream(
      std::shared_ptr<DeviceMemory> memory) const override {
    ASSIGN_OR_RETURN(std::unique_ptr<Queue> queue, platform_->OpenQueue());
    return std::make_shared<GpuStream>(std::move(queue), std::move(memory));
  }

  absl::StatusOr<std::shared_ptr<const void>> Load(const std::string& ptx,
                                                   const std::string& name) const override {
    return platform_->Load(ptx, name);
  }

 private:
  const std::shared_ptr<Platform> platform_;
  const pid_t process_ = getpid();
  KernelRegistry kernels_;
};

}  // namespace

std::unique_ptr<Accelerator> MakeAccelerator(std::shared_ptr<Platform> platform) {
  return std::make_unique<GpuAccelerator>(std::move(platform));
}

}  // namespace runnel::gpu
