#ifndef RUNNEL_COMMON_RUNTIME_WORKSPACE_H_
#define RUNNEL_COMMON_RUNTIME_WORKSPACE_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/executable.h"
#include "framework/buffer_pool.h"

namespace runnel {

// What one call of an executable needs for itself, and leaves for the next: its frames, its buffers
// and its stream. One thread uses it at a time.
class Workspace {
 public:
  // Its calls use these tables, or where they are null, the session's.
  explicit Workspace(std::shared_ptr<Executable> executable, VariableTable* variables = nullptr,
                     ResourceTable* resources = nullptr);

  // As Session::Run.
  absl::Status Run(std::span<const Tensor> inputs, std::span<Tensor> outputs,
                   const RunOptions& options);

  const Executable& executable() const { return *executable_; }
  size_t idle_host_bytes() const { return buffers_.idle_bytes(); }
  size_t idle_device_bytes() const;
  void FreeIdle();

 private:
  const std::shared_ptr<Executable> executable_;
  VariableTable& variables_;
  ResourceTable& resources_;
  std::shared_ptr<Stream> stream_;  // Before the runner, which may hold its memory.
  BufferPool buffers_;
  const std::unique_ptr<FunctionRunner> runner_;
  std::vector<Tensor> arguments_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_WORKSPACE_H_
