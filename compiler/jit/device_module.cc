#include "compiler/jit/device_module.h"

#include <atomic>
#include <optional>
#include <string>

#include "compiler/codegen/ptx.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/grid_pipeline.h"
#include "framework/base/errors.h"

namespace runnel::jit {
namespace {

using schedule::GridKernel;
using schedule::Statement;

// The host queues a whole call before the GPU runs any of it, so it knows no value but constants.
absl::StatusOr<std::vector<Memory>> OperandMemoriesOf(const Statement& call, const Node& node,
                                                      const schedule::Program& program,
                                                      const Accelerator& accelerator) {
  const std::optional<Residence> residence = accelerator.Accept(node);
  if (!residence.has_value())
    return Unimplemented("%s: its kernel runs on the CPU", node.Describe());
  for (size_t i = 0; i < call.reads.size(); ++i) {
    if (residence->inputs[i] == Memory::kHost &&
        program.buffers[call.reads[i]].kind != schedule::Buffer::Kind::kConstant)
      return Unimplemented("%s: the host needs the value of its input %d", node.Describe(), i);
  }
  return residence->inputs;
}

DeviceCode::Sync SyncOf(const GridKernel& kernel) {
  return kernel.sync == GridKernel::Sync::kGrid      ? DeviceCode::Sync::kGrid
         : kernel.sync == GridKernel::Sync::kCluster ? DeviceCode::Sync::kCluster
                                                     : DeviceCode::Sync::kNone;
}

}  // namespace

schedule::GridTarget GridTargetFor(const AcceleratorTraits& traits, bool is_deterministic) {
  schedule::GridTarget target = {.blocks = traits.processors,
                                 .threads = traits.block_threads,
                                 .cluster_blocks = traits.cluster_blocks,
                                 .may_reorder_sums = !is_deterministic};
  target.block_work = int64_t{96} * target.threads;
  target.library_work = 512 * target.all_threads();
  // Only a GPU that has clusters can prefetch in bulk, and its cache has about 0.4 MB a processor.
  if (traits.cluster_blocks > 1) target.prefetch_bytes = int64_t{target.blocks} * (80 << 10);
  return target;
}

absl::StatusOr<DeviceModuleBuilder> DeviceModuleBuilder::Begin(const lowering::Lowered& lowered,
                                                               const schedule::GridTarget& target,
                                                               const Options& options) {
  DeviceModule module;
  ASSIGN_OR_RETURN(module.grid, schedule::ScheduleForGrid(lowered.module, target));
  const schedule::Program& program = module.grid.program;
  std::vector<const Statement*> calls;
  schedule::ForEachStatement(program.body, [&](const Statement& statement) {
    if (statement.kind == Statement::Kind::kCall) calls.push_back(&statement);
  });
  module.operand_memories.resize(program.sites.size());
  for (const Statement* call : calls) {
    const Node& node = *lowered.callees[program.sites[call->site].callee]->node;
    ASSIGN_OR_RETURN(module.operand_memories[call->site],
                     OperandMemoriesOf(*call, node, program, *options.accelerator));
  }
  return DeviceModuleBuilder(std::move(module), target, options);
}

absl::StatusOr<std::shared_ptr<const void>> DeviceModuleBuilder::Load(
    const Statement& kernel) const {
  if (options_.load_kernel != nullptr) return options_.load_kernel(kernel, module_.grid);
  ASSIGN_OR_RETURN(const std::string ptx, codegen::GeneratePtx({{&kernel}}, module_.grid, target_));
  return options_.accelerator->Load(ptx, codegen::KernelName(kernel.site));
}

absl::Status DeviceModuleBuilder::LoadNextKernel() {
  static std::atomic<int64_t> serial = 0;
  const size_t number = module_.kernels.size();
  ASSIGN_OR_RETURN(std::shared_ptr<const void> handle,
                   Load(*schedule::KernelsOf(module_.grid.program)[number]));
  const GridKernel& kernel = module_.grid.kernels[number];
  module_.kernels.push_back({handle.get(), ++serial, kernel.blocks, kernel.threads, SyncOf(kernel),
                             kernel.poll_interval > 0 ? 1 : 0});
  module_.handles.push_back(std::move(handle));
  return absl::OkStatus();
}

DeviceModule DeviceModuleBuilder::Finish() && {
  schedule::ForEachKernel(module_.grid.program.body,
                          [](Statement& kernel) { kernel.blocks.clear(); });
  return std::move(module_);
}

}  // namespace runnel::jit
