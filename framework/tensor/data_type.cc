#include "framework/tensor/data_type.h"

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
    {"qint8", 1},
    {"quint8", 1},
    {"qint32", 4},
    {"bfloat16", 2},
    {"qint16", 2},
    {"quint16", 2},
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

DataType LevelType(DataType dtype) {
  switch (dtype) {
    case DataType::kQint8:
      return DataType::kInt8;
    case DataType::kQuint8:
      return DataType::kUint8;
    case DataType::kQint16:
      return DataType::kInt16;
    case DataType::kQuint16:
      return DataType::kUint16;
    case DataType::kQint32:
      return DataType::kInt32;
    default:
      return dtype;
  }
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
