#ifndef RUNNEL_COMPILER_CODEGEN_LOADER_H_
#define RUNNEL_COMPILER_CODEGEN_LOADER_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "compiler/runtime/call.h"

namespace runnel::codegen {

// An object file in executable memory, for as long as `owner` lasts.
struct LoadedCode {
  RunnelEntry entry;
  std::shared_ptr<void> owner;
};

absl::StatusOr<LoadedCode> LoadObjectFile(std::string_view object);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_LOADER_H_
