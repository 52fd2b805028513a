#ifndef RUNNEL_KERNELS_GPU_CUDA_DRIVER_H_
#define RUNNEL_KERNELS_GPU_CUDA_DRIVER_H_

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <unistd.h>

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace runnel::gpu {

// `action` completes "cannot ...".
absl::Status CudaStatus(cudaError_t error, std::string_view action);

absl::StatusOr<void*> FindSymbolInDriver(const char* name);

template <typename Function>
absl::Status FindInDriver(const char* name, Function*& function) {
  const absl::StatusOr<void*> symbol = FindSymbolInDriver(name);
  function = reinterpret_cast<Function*>(symbol.value_or(nullptr));
  return symbol.status();
}

// The primary context of one GPU.
class Context {
 public:
  // Makes the context the thread's own, and then gives the host's back.
  class Scope {
   public:
    explicit Scope(const Context& context) : context_(context) { context.push_(context.handle_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { context_.pop_(nullptr); }

   private:
    const Context& context_;
  };

  // `ordinal` counts the GPUs that CUDA_VISIBLE_DEVICES leaves.
  static absl::StatusOr<Context> Open(int ordinal);

  // Calls `release` with the context current. In the child of a fork it does nothing, since the
  // driver must not be called there, and what it would release is the parent's.
  void Release(absl::FunctionRef<void()> release) const;

  // Returns zero if the driver does not know the attribute.
  int Attribute(cudaDeviceAttr attribute) const;
  // The major version of the compute capability.
  int generation() const { return generation_; }

 private:
  CUcontext handle_ = nullptr;
  CUresult (*push_)(CUcontext) = nullptr;
  CUresult (*pop_)(CUcontext*) = nullptr;
  int ordinal_ = 0, generation_ = 0;
  pid_t process_ = getpid();
};

// A library that is loaded at run time, and for good.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* soname);

  // Returns null if the library lacks the function, which status() then says.
  template <typename Function>
  Function* Find(const char* name) {
    return reinterpret_cast<Function*>(FindSymbol(name));
  }
  const absl::Status& status() const { return status_; }

 private:
  void* FindSymbol(const char* name);

  void* handle_;
  absl::Status status_;
};

// Declares a member that points to the function of that name in the member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define RUNNEL_IMPORT(name) decltype(&::name) name = library.Find<decltype(::name)>(#name)

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_CUDA_DRIVER_H_
