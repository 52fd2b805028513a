#ifndef RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_BYTES_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_BYTES_H_

#include <cstddef>

namespace runnel {

// WeightBytes adds up the memory that weights take, by form.
struct WeightBytes {
  size_t plain = 0, packed = 0, other_forms = 0, on_device = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_BYTES_H_
