#ifndef RUNNEL_KERNELS_CPU_STRINGS_PARSE_ELEMENT_H_
#define RUNNEL_KERNELS_CPU_STRINGS_PARSE_ELEMENT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "framework/tensor/tensor.h"

namespace runnel {

inline constexpr TypeSet kParsedTypes =
    kIndexTypes | TypeSet{DataType::kUint32, DataType::kUint64, DataType::kFloat32,
                          DataType::kFloat64, DataType::kString};

// Sets one element to what `text` spells. White space may surround a number.
absl::Status ParseElement(std::string_view text, Tensor& tensor, int64_t index);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_PARSE_ELEMENT_H_
