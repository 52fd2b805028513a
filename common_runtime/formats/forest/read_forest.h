#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_READ_FOREST_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_READ_FOREST_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common_runtime/formats/forest/forest.h"

namespace runnel {

// Reads the files of Yggdrasil Decision Forests whose paths begin with `prefix`, such as
// PREFIXheader.pb. `read` gives the bytes at a path. Every index in the result is in range.
absl::StatusOr<Forest> ReadForest(
    const std::string& prefix,
    absl::FunctionRef<absl::StatusOr<std::string>(const std::string&)> read);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FOREST_READ_FOREST_H_
