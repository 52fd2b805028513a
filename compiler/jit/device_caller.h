#ifndef RUNNEL_COMPILER_JIT_DEVICE_CALLER_H_
#define RUNNEL_COMPILER_JIT_DEVICE_CALLER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "compiler/ir/library.h"
#include "compiler/jit/device_module.h"
#include "framework/execution/run_context.h"

namespace runnel::jit {

// Queues a device module's work on a run's stream, and waits once for all of it. One thread uses it
// at a time.
class DeviceCaller {
 public:
  // A variable of this size is worth keeping on the GPU between calls.
  static constexpr size_t kLeastResidentBytes = 4096;

  // The module's last `variables` results are the new values of variables.
  DeviceCaller(const DeviceModule& module, ir::Library* library, size_t variables);

  // An argument may lie in either memory. Results are in the host's, but for large variables. A
  // check that fails is ABORTED. After any failure the stream is ready for other work.
  absl::Status Call(RunContext& run, std::span<const int64_t> symbols,
                    std::span<const Tensor* const> arguments, std::span<Tensor> results);

 private:
  absl::Status Run(RunContext& run, std::span<const Tensor* const> arguments,
                   std::span<Tensor> results);
  absl::Status FetchConstants(RunContext& run);
  absl::StatusOr<void*> Allocate(size_t bytes);
  absl::StatusOr<Tensor> NextValueOf(size_t variable, DataType dtype, const Shape& shape);

  absl::Status Queue(const schedule::Statements& block);
  void Launch(int number);
  absl::Status Multiply(const schedule::Nest& nest);
  absl::Status CallLibrary(const schedule::Statement& call);

  const DeviceModule& module_;
  const schedule::Program& program_;
  ir::Library* const library_;
  std::vector<std::shared_ptr<Weight>> weights_;
  std::vector<Tensor> constants_;  // The GPU's copies.
  bool has_constants_ = false;
  // By variable: the lasting memory that its values take turns in.
  std::vector<std::vector<Tensor>> values_;
  std::vector<int64_t> symbols_, slot_offsets_;

  // The rest is for the present call.
  Stream* stream_ = nullptr;
  std::vector<Tensor> memory_;
  std::vector<void*> addresses_;  // By buffer.
  int64_t* control_words_ = nullptr;
  std::vector<int64_t> parameters_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_DEVICE_CALLER_H_
