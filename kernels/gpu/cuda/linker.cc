#include "kernels/gpu/cuda/linker.h"

#include <memory>

#include "absl/strings/match.h"
#include "framework/base/errors.h"
#include "kernels/gpu/cuda/driver.h"

namespace runnel::gpu {
namespace {

#pragma clang diagnostic ignored "-Wc23-extensions"
alignas(8) constexpr unsigned char kMathLibrary[] = {
#embed "kernels/gpu/cuda/math_library.fatbin"
};

absl::Status Check(CUresult result) {
  if (result == CUDA_SUCCESS) return absl::OkStatus();
  return Internal("the driver cannot link generated code (error %d)", result);
}

}  // namespace

absl::StatusOr<std::string> LinkWithMathLibrary(const std::string& ptx) {
  if (!absl::StrContains(ptx, ".extern .func")) return ptx;
  decltype(&cuLinkCreate) create = nullptr;
  decltype(&cuLinkAddData) add = nullptr;
  decltype(&cuLinkComplete) complete = nullptr;
  decltype(&cuLinkDestroy) destroy = nullptr;
  RETURN_IF_ERROR(FindInDriver("cuLinkCreate", create));
  RETURN_IF_ERROR(FindInDriver("cuLinkAddData", add));
  RETURN_IF_ERROR(FindInDriver("cuLinkComplete", complete));
  RETURN_IF_ERROR(FindInDriver("cuLinkDestroy", destroy));

  CUlinkState state = nullptr;
  RETURN_IF_ERROR(Check(create(0, nullptr, nullptr, &state)));
  const std::unique_ptr<CUlinkState_st, decltype(destroy)> owner(state, destroy);
  // The driver only reads its inputs, and wants the PTX with its terminator.
  RETURN_IF_ERROR(Check(add(state, CU_JIT_INPUT_PTX, const_cast<char*>(ptx.c_str()), ptx.size() + 1,
                            "kernel", 0, nullptr, nullptr)));
  RETURN_IF_ERROR(Check(add(state, CU_JIT_INPUT_FATBINARY, const_cast<unsigned char*>(kMathLibrary),
                            sizeof(kMathLibrary), "math library", 0, nullptr, nullptr)));
  void* image = nullptr;
  size_t bytes = 0;
  RETURN_IF_ERROR(Check(complete(state, &image, &bytes)));
  return std::string(static_cast<const char*>(image), bytes);
}

}  // namespace runnel::gpu
