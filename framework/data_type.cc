#include "framework/data_type.h"

#include <array>
#include <memory>

namespace runnel {
namespace {

struct Description {
  std::string_view name;
  size_t size = 0;
};

constexpr std::array<Description, 24> kDescriptions = {{
    {"invalid"},
    {"float32", 4},
    {"float64", 8},
    {"int32", 4},
    {"uint8", 1},
    {"int16", 2},
    {"int8", 1},
    {"string", sizeof(std::string)},
    {"complex64", 8},
    {"int64", 8},
    {"bool", 1},
    {"qint8"},
    {"quint8"},
    {"qint32"},
    {"bfloat16", 2},
    {"qint16"},
    {"quint16"},
    {"uint16", 2},
    {"complex128", 16},
    {"float16", 2},
    {"resource", sizeof(std::shared_ptr<void>)},
    {"variant", sizeof(std::shared_ptr<void>)},
    {"uint32", 4},
    {"uint64", 8},
}};

}  // namespace

size_t ElementSize(DataType dtype) {
  const auto index = static_cast<size_t>(dtype);
  return index < kDescriptions.size() ? kDescriptions[index].size : 0;
}

std::string DataTypeName(DataType dtype) {
  const auto index = static_cast<size_t>(dtype);
  if (index < kDescriptions.size()) return std::string(kDescriptions[index].name);
  return "dtype " + std::to_string(static_cast<int32_t>(dtype));
}

std::optional<DataType> DataTypeFromName(std::string_view name) {
  for (size_t i = 1; i < kDescriptions.size(); ++i) {
    if (kDescriptions[i].name == name) return static_cast<DataType>(i);
  }
  return std::nullopt;
}

}  // namespace runnel
