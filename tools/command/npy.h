#ifndef RUNNEL_TOOLS_COMMAND_NPY_H_
#define RUNNEL_TOOLS_COMMAND_NPY_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// NumPy's file formats. An array may be in either order and either byte order. Byte and Unicode
// strings become strings, the latter in UTF-8; pickled objects are refused.
absl::StatusOr<Tensor> ParseNpy(std::string_view bytes);
absl::StatusOr<std::map<std::string, Tensor>> ReadNpz(const std::string& path);

// bfloat16, which NumPy lacks, is written as float32. A string that ends in a zero byte is
// refused, since NumPy takes that for padding.
absl::StatusOr<std::string> SerializeNpy(const Tensor& tensor);

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_NPY_H_
