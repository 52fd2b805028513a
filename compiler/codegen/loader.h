#ifndef RUNNEL_COMPILER_CODEGEN_LOADER_H_
#define RUNNEL_COMPILER_CODEGEN_LOADER_H_

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "compiler/runtime/call.h"

namespace runnel::codegen {

// Object files that have been linked into executable memory. `entry` is valid while `owner` lives.
struct LoadedCode {
  RunnelEntry entry;
  std::shared_ptr<void> owner;
  size_t bytes;
};

// Links and loads object files. The loader uses no LLVM, so a process that finds its code in a
// cache never has to start LLVM.
absl::StatusOr<LoadedCode> LoadObjectFiles(std::span<const std::string> objects);
inline absl::StatusOr<LoadedCode> LoadObjectFile(const std::string& object) {
  return LoadObjectFiles({&object, 1});
}

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_LOADER_H_
