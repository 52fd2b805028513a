#include "kernels/gpu/cuda/driver.h"

#include <dlfcn.h>

#include "framework/base/errors.h"

namespace runnel::gpu {

absl::StatusOr<void*> FindSymbolInDriver(const char* name) {
  constexpr int kVersion = 12000;
  void* symbol = nullptr;
  RETURN_IF_ERROR(
      CudaStatus(cudaGetDriverEntryPointByVersion(name, &symbol, kVersion, cudaEnableDefault),
                 "find the driver's functions"));
  if (symbol == nullptr) return FailedPrecondition("the NVIDIA driver lacks %s", name);
  return symbol;
}

absl::Status CudaStatus(cudaError_t error, std::string_view action) {
  if (error == cudaSuccess) return absl::OkStatus();
  cudaGetLastError();  // Clears it.
  return {error == cudaErrorMemoryAllocation ? absl::StatusCode::kResourceExhausted
                                             : absl::StatusCode::kInternal,
          absl::StrFormat("cannot %s: %s; RUNNEL_DEVICE=cpu avoids the GPU", action,
                          cudaGetErrorString(error))};
}

absl::StatusOr<Context> Context::Open(int ordinal) {
  constexpr int kLeastGeneration = 8;
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver)
    return FailedPrecondition(
        "there is no NVIDIA driver for CUDA %d; install one, or set RUNNEL_DEVICE=cpu",
        CUDART_VERSION / 1000);
  if (error == cudaErrorNoDevice)
    return FailedPrecondition(
        "no NVIDIA GPU is visible; check CUDA_VISIBLE_DEVICES, or set RUNNEL_DEVICE=cpu");
  RETURN_IF_ERROR(CudaStatus(error, "look for a GPU"));
  if (ordinal >= count)
    return FailedPrecondition("visible_device_list names GPU %d, but only %d are visible", ordinal,
                              count);

  Context context;
  context.ordinal_ = ordinal;
  context.generation_ = context.Attribute(cudaDevAttrComputeCapabilityMajor);
  if (context.generation_ < kLeastGeneration) {
    return FailedPrecondition(
        "it has compute capability %d, and Runnel needs %d or more; set RUNNEL_DEVICE=cpu",
        context.generation_, kLeastGeneration);
  }
  CUresult (*retain)(CUcontext*, CUdevice) = nullptr;
  RETURN_IF_ERROR(FindInDriver("cuDevicePrimaryCtxRetain", retain));
  RETURN_IF_ERROR(FindInDriver("cuCtxPushCurrent", context.push_));
  RETURN_IF_ERROR(FindInDriver("cuCtxPopCurrent", context.pop_));
  if (const CUresult result = retain(&context.handle_, ordinal); result != CUDA_SUCCESS) {
    return FailedPrecondition(
        "the driver gives no context (error %d); another process may hold the GPU or its memory",
        result);
  }
  return context;
}

void Context::Release(absl::FunctionRef<void()> release) const {
  if (getpid() != process_) return;
  const Scope scope(*this);
  release();
}

int Context::Attribute(cudaDeviceAttr attribute) const {
  int value = 0;
  return CudaStatus(cudaDeviceGetAttribute(&value, attribute, ordinal_), "").ok() ? value : 0;
}

SharedLibrary::SharedLibrary(const char* soname) : handle_(dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr)
    status_ = FailedPrecondition("%s; put its folder on LD_LIBRARY_PATH, or set RUNNEL_DEVICE=cpu",
                                 dlerror());
}

void* SharedLibrary::FindSymbol(const char* name) {
  if (handle_ == nullptr) return nullptr;
  void* const symbol = dlsym(handle_, name);
  if (symbol == nullptr)
    status_ =
        FailedPrecondition("a CUDA library lacks %s; update it, or set RUNNEL_DEVICE=cpu", name);
  return symbol;
}

}  // namespace runnel::gpu
