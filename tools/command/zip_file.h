#ifndef RUNNEL_TOOLS_COMMAND_ZIP_FILE_H_
#define RUNNEL_TOOLS_COMMAND_ZIP_FILE_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/base/errors.h"

namespace runnel {

struct ZipMember {
  std::string name;
  uint64_t size;
  // Writes the member's `size` bytes, and returns whether they are whole and match their checksum.
  absl::FunctionRef<bool(char*)> extract;
};

// The only ZIP archives that the command reads are NumPy's.
inline absl::Status NotAZipFile(const std::string& path) {
  return InvalidArgument("'%s' is not a .npz file; write one with numpy.savez", path);
}

// Calls `visit` with each member until that fails. There are two definitions, since a cross build
// has minizip in place of miniz.
absl::Status ForEachZipMember(const std::string& path,
                              absl::FunctionRef<absl::Status(const ZipMember&)> visit);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_ZIP_FILE_H_
