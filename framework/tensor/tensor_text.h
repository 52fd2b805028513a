#ifndef RUNNEL_FRAMEWORK_TENSOR_TENSOR_TEXT_H_
#define RUNNEL_FRAMEWORK_TENSOR_TENSOR_TEXT_H_

#include <cstdint>
#include <string>

#include "framework/tensor/tensor.h"

namespace runnel {

// Formats one element for people to read. Floats get six digits, and strings are quoted and
// escaped.
std::string FormatElement(const Tensor& tensor, int64_t index);

// Formats the first `limit` elements, separated by spaces, and adds "..." if there are more.
std::string SummarizeElements(const Tensor& tensor, int64_t limit);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_TENSOR_TEXT_H_
