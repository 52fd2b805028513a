#ifndef RUNNEL_COMPILER_CODEGEN_LLVM_HANDLES_H_
#define RUNNEL_COMPILER_CODEGEN_LLVM_HANDLES_H_

#include <memory>
#include <string>
#include <type_traits>

#include "absl/status/status.h"
#include "llvm-c/Core.h"
#include "llvm-c/Error.h"

namespace runnel::codegen {

// Owns an object of LLVM's C API.
template <typename Ref, auto kDispose>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Ref>, decltype([](Ref object) { kDispose(object); })>;

inline std::string TakeMessage(char* message) {
  const Owned<char*, LLVMDisposeMessage> owner(message);
  return message == nullptr ? "" : message;
}

inline absl::Status TakeStatus(LLVMErrorRef error) {
  if (error == nullptr) return absl::OkStatus();
  const Owned<char*, LLVMDisposeErrorMessage> message(LLVMGetErrorMessage(error));
  return absl::InternalError(message.get());
}

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_LLVM_HANDLES_H_
