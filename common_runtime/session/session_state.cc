#include "common_runtime/session/session_state.h"

#include <algorithm>
#include <utility>

#include "common_runtime/threads/thread_pool.h"

namespace runnel {

SessionState::SessionState(std::shared_ptr<const ModelGraph> model, const SessionOptions& given)
    : graph(std::move(model)),
      options(given),
      budget(BudgetFor(given)),
      workers(ThreadPool::Shared(given.threads)),
      variables(given.variables != nullptr ? given.variables : std::make_shared<VariableTable>()),
      resources(given.resources != nullptr ? given.resources : std::make_shared<ResourceTable>()),
      weights_(given.code_cache) {}

std::shared_ptr<DeviceMemory> SessionState::MemoryOn(const Accelerator& accelerator) {
  std::call_once(has_device_memory_, [&] {
    auto max_bytes = static_cast<size_t>(options.gpu_memory_fraction *
                                         static_cast<double>(accelerator.traits().memory_bytes));
    // The default budget is the size of the host's memory, which says nothing of the GPU's.
    const bool has_limit = options.max_memory_bytes > 0;
    // Trying the GPU must not take the memory that calls on the CPU need meanwhile.
    if (has_limit && options.device->accelerator == nullptr)
      max_bytes = std::min(max_bytes, options.max_memory_bytes / 2);
    device_memory_ = std::make_shared<DeviceMemory>(accelerator.lasting_memory(), max_bytes,
                                                    has_limit ? budget : nullptr);
  });
  return device_memory_;
}

}  // namespace runnel
