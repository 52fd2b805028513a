#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_MESSAGES_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_MESSAGES_H_

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A tensor that a resource or variant holds, such as a variable's value or a list's element.
struct HandleContent {
  DataType dtype;
  Shape shape;
};

absl::StatusOr<std::vector<HandleContent>> ParseHandleData(std::string_view bytes);
std::string SerializeHandleData(std::span<const HandleContent> contents);

// The content of TensorFlow's HistogramProto.
struct Histogram {
  // A bucket counts the values below its own limit and not below the previous bucket's.
  std::vector<double> limits;
  std::vector<double> counts;
  double min = std::numeric_limits<double>::max(), max = std::numeric_limits<double>::lowest();
  double count = 0, sum = 0, sum_of_squares = 0;
};

std::string SerializeHistogram(const Histogram& histogram);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_CLIENT_MESSAGES_H_
