#ifndef RUNNEL_FRAMEWORK_OPS_MATH_LEVELS_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_LEVELS_H_

#include <string_view>

#include "framework/tensor/data_type.h"

namespace runnel {

// Levels maps a quantized integer, or level, to the real number (level + shift) * step + origin.
struct Levels {
  float shift = 0, step = 0, origin = 0;
};

// Returns the mapping that Dequantize uses for a quantized dtype, given its attributes `mode` and
// `narrow_range`.
Levels LevelsOf(DataType dtype, std::string_view mode, bool is_narrow, float low, float high);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_LEVELS_H_
