#ifndef RUNNEL_COMMON_RUNTIME_SESSION_WORKSPACE_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_WORKSPACE_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "common_runtime/session/executable.h"
#include "framework/execution/buffer_pool.h"

namespace runnel {

// The mutable state that one call of an executable needs: its frames, its buffers and its GPU
// stream. Later calls reuse the workspace, so that they seldom allocate. One thread uses it at a
// time.
class Workspace {
 public:
  // Calls use the given tables, or the session's where those are null.
  explicit Workspace(std::shared_ptr<Executable> executable, VariableTable* variables = nullptr,
                     ResourceTable* resources = nullptr);

  // Runs the executable, with inputs and outputs as in Session::Run.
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
  // The stream is declared before the runner, which may hold its memory and must be destroyed
  // first.
  std::shared_ptr<Stream> stream_;
  BufferPool buffers_;
  const std::unique_ptr<FunctionRunner> runner_;
  std::vector<Tensor> arguments_;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_WORKSPACE_H_
