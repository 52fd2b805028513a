#include "common_runtime/session/session_options.h"

#include "common_runtime/threads/machine.h"

namespace runnel {

std::shared_ptr<Budget> BudgetFor(const SessionOptions& options) {
  if (options.budget != nullptr) return options.budget;
  return Budget::Open(options.max_memory_bytes > 0 ? options.max_memory_bytes : UsableMemory(),
                      options.max_nesting);
}

}  // namespace runnel
