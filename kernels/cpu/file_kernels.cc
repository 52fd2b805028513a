#include <string>

#include "common_runtime/formats/file.h"
#include "framework/base/errors.h"
#include "framework/base/file_access.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/core_kernels.h"

namespace runnel {

namespace {

absl::Status Read(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::string path,
                   c.run().files->ForReading(c.input(0).scalar<std::string>()));
  ASSIGN_OR_RETURN(*c.output(0).data<std::string>(), ReadFile(path));
  return absl::OkStatus();
}

absl::Status Write(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::string path,
                   c.run().files->ForWriting(c.input(0).scalar<std::string>()));
  RETURN_IF_ERROR(MakeFolders(FolderOf(path)));
  return WriteFile(path, c.input(1).scalar<std::string>());
}

}  // namespace

void RegisterFileKernels(KernelRegistry& kernels) {
  kernels.Add("ReadFile", Read);
  kernels.Add("WriteFile", Write);
}

}  // namespace runnel
