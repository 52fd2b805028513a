#ifndef RUNNEL_FRAMEWORK_TENSOR_DATA_TYPE_H_
#define RUNNEL_FRAMEWORK_TENSOR_DATA_TYPE_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

// The dtypes of tensors, sets of dtypes, and dispatch from a dtype to its C++ type.
namespace runnel {

// The numbers are those of TensorFlow's DataType. A graph may hold other numbers, which no kernel
// accepts.
enum class DataType : int32_t {
  kInvalid = 0,
  kFloat32 = 1,
  kFloat64 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,
  kQint8 = 11,
  kQuint8 = 12,
  kQint32 = 13,
  kBfloat16 = 14,
  kQint16 = 15,
  kQuint16 = 16,
  kUint16 = 17,
  kComplex128 = 18,
  kFloat16 = 19,
  kResource = 20,
  kVariant = 21,
  kUint32 = 22,
  kUint64 = 23,
};

// Returns the size of one element in memory, or 0 for a dtype that tensors cannot hold.
size_t ElementSize(DataType dtype);

// Returns the integer dtype that stores a quantized dtype, such as int8 for qint8. Any other dtype
// is returned unchanged.
DataType LevelType(DataType dtype);

std::string DataTypeName(DataType dtype);
std::optional<DataType> DataTypeFromName(std::string_view name);

template <typename Sink>
void AbslStringify(Sink& sink, DataType dtype) {
  sink.Append(DataTypeName(dtype));
}

class TypeSet {
 public:
  constexpr TypeSet() = default;
  constexpr TypeSet(std::initializer_list<DataType> dtypes) {
    for (const DataType dtype : dtypes) bits_ |= 1U << static_cast<int>(dtype);
  }
  constexpr bool contains(DataType dtype) const {
    const auto bit = static_cast<uint32_t>(dtype);
    return bit < 32 && (bits_ >> bit & 1U) != 0;
  }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_ = 0;
};

inline constexpr TypeSet kIndexTypes = {DataType::kInt32, DataType::kInt64};
inline constexpr TypeSet kIntegerTypes =
    kIndexTypes | TypeSet{DataType::kInt8,   DataType::kInt16,  DataType::kUint8,
                          DataType::kUint16, DataType::kUint32, DataType::kUint64};
inline constexpr TypeSet kFloatTypes = {DataType::kFloat16, DataType::kBfloat16, DataType::kFloat32,
                                        DataType::kFloat64};
inline constexpr TypeSet kComplexTypes = {DataType::kComplex64, DataType::kComplex128};
inline constexpr TypeSet kRealTypes = kIntegerTypes | kFloatTypes;
inline constexpr TypeSet kNumericTypes = kRealTypes | kComplexTypes;
// A quantized dtype holds integers that stand for evenly spaced real numbers, called levels.
// Ordinary ops can move them, but do no arithmetic on them.
inline constexpr TypeSet kQuantizedTypes = {DataType::kQint8, DataType::kQuint8, DataType::kQint16,
                                            DataType::kQuint16, DataType::kQint32};
// A plain dtype has elements that can be copied as bytes, unlike strings, resources and variants.
inline constexpr TypeSet kPlainTypes = kNumericTypes | kQuantizedTypes | TypeSet{DataType::kBool};
inline constexpr TypeSet kAllTypes =
    kPlainTypes | TypeSet{DataType::kString, DataType::kResource, DataType::kVariant};

template <typename T>
inline constexpr DataType kDataTypeOf = DataType::kInvalid;
template <>
inline constexpr DataType kDataTypeOf<float> = DataType::kFloat32;
template <>
inline constexpr DataType kDataTypeOf<double> = DataType::kFloat64;
template <>
inline constexpr DataType kDataTypeOf<int8_t> = DataType::kInt8;
template <>
inline constexpr DataType kDataTypeOf<int16_t> = DataType::kInt16;
template <>
inline constexpr DataType kDataTypeOf<int32_t> = DataType::kInt32;
template <>
inline constexpr DataType kDataTypeOf<int64_t> = DataType::kInt64;
template <>
inline constexpr DataType kDataTypeOf<uint8_t> = DataType::kUint8;
template <>
inline constexpr DataType kDataTypeOf<uint16_t> = DataType::kUint16;
template <>
inline constexpr DataType kDataTypeOf<uint32_t> = DataType::kUint32;
template <>
inline constexpr DataType kDataTypeOf<uint64_t> = DataType::kUint64;
template <>
inline constexpr DataType kDataTypeOf<bool> = DataType::kBool;
template <>
inline constexpr DataType kDataTypeOf<std::string> = DataType::kString;

// Calls `visit.template operator()<T>()` for the T among `Types` that is `dtype`, if there is one.
template <typename... Types, typename Visitor>
bool VisitType(DataType dtype, Visitor&& visit) {
  return ((dtype == kDataTypeOf<Types> && (visit.template operator()<Types>(), true)) || ...);
}

template <typename Visitor>
bool VisitIntegerType(DataType dtype, Visitor&& visit) {
  return VisitType<int32_t, int64_t, int8_t, int16_t, uint8_t, uint16_t, uint32_t, uint64_t>(dtype,
                                                                                             visit);
}

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_TENSOR_DATA_TYPE_H_
