#ifndef RUNNEL_COMPILER_JIT_NATIVE_MODULE_H_
#define RUNNEL_COMPILER_JIT_NATIVE_MODULE_H_

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/tracing/span.h"
#include "compiler/codegen/loader.h"
#include "compiler/codegen/machine_code.h"
#include "compiler/ir/library.h"
#include "compiler/runtime/call.h"
#include "compiler/schedule/program.h"
#include "framework/execution/run_context.h"

namespace runnel {
class CodeCache;
}  // namespace runnel

namespace runnel::jit {

// An optimized module as code in this process. It is immutable.
struct NativeModule {
  schedule::Program program;  // The program's statements have been dropped.
  codegen::LoadedCode code;
  int workers;  // The most threads that may work on one call.
};

// Makes a native module from a program, a routine at a time.
class NativeModuleBuilder {
 public:
  // If `cache` is not null, it may have all the routines already, and otherwise gets them.
  NativeModuleBuilder(schedule::Program program, int workers, codegen::Machine machine,
                      CodeCache* cache = nullptr);

  bool can_link() const { return std::ssize(objects_) == program_.routines; }
  absl::Status CompileNextRoutine();
  absl::StatusOr<NativeModule> Link() &&;

 private:
  schedule::Program program_;
  int workers_;
  codegen::Machine machine_;
  CodeCache* cache_;
  std::string key_;
  std::vector<std::string> objects_;
};

// Calls a native module, for one thread at a time.
class NativeCaller : private RunnelCall {
 public:
  NativeCaller(const NativeModule& module, ir::Library* library);
  NativeCaller(const NativeCaller&) = delete;
  NativeCaller& operator=(const NativeCaller&) = delete;

  // Runs the code. `arguments` point to each argument's elements, which are not written. A failed
  // check gives ABORTED.
  absl::Status Call(RunContext& run, std::span<const int64_t> symbol_values,
                    std::span<const void* const> arguments, std::span<Tensor> results);
  // Returns how often the last call's generated code handed work to the pool.
  int64_t forks() const { return forks_; }

 private:
  void LayOut(std::span<const int64_t> symbol_values);
  absl::Status CallLibrary(const schedule::CallSite& site);
  static void BeginSpan(RunnelCall* call, int32_t loop, int32_t part);
  static void EndSpan(RunnelCall* call, int32_t loop, int32_t part, int64_t iterations);

  const NativeModule& module_;
  ir::Library* library_;
  RunContext* run_ = nullptr;
  absl::Status stop_;
  int64_t forks_ = 0;
  std::vector<void*> table_;
  std::vector<Tensor> library_tensors_;
  // Each loop has its open spans here.
  std::vector<std::array<std::optional<tracing::Span>, kRunnelLoopParts>> spans_;
  // The next members cache what follows from the last call's symbols.
  std::vector<int64_t> laid_out_for_;
  std::vector<int64_t> slot_offsets_;  // The last entry is the arena's size.
  std::vector<Shape> result_shapes_;
  const void* arena_ = nullptr;  // `table_` points into this arena.
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_NATIVE_MODULE_H_
