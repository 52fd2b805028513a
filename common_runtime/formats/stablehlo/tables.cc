#include "common_runtime/formats/stablehlo/tables.h"

#include <bit>
#include <limits>
#include <utility>

namespace runnel::stablehlo {
namespace {

// The numbers with which the encodings of types and attributes start.
enum VhloType : uint8_t {
  kComplexType = 1,
  kTensorType = 20,
  kEncodedTensorType = 21,
  kTokenType = 22,
  kTupleType = 23,
  kUnrankedTensorType = 25,
};
enum VhloAttribute : uint8_t {
  kArray = 1,
  kBoolean = 2,
  kComparisonDirection = 3,
  kComparisonType = 4,
  kDictionary = 6,
  kFftType = 7,
  kFloat = 8,
  kInteger = 9,
  kRngAlgorithm = 12,
  kRngDistribution = 13,
  kString = 14,
  kTensor = 15,
  kTranspose = 16,
};
enum BuiltinCode : uint8_t {
  kBuiltinIntegerType = 0,
  kBuiltinDictionary = 1,
  kBuiltinString = 2,
  kBuiltinInteger = 8,
  kCallSiteLocation = 10,
  kLineLocation = 11,
  kFusedLocation = 12,
  kFusedLocationWithMetadata = 13,
  kNameLocation = 14,
  kRangeLocation = 22,
};

struct ElementType {
  uint64_t code;
  std::string_view name;
  int bits;
  DataType dtype = DataType::kInvalid;
};

constexpr ElementType kElementTypes[] = {
    {0, "i1", 1, DataType::kBool},
    {2, "bf16", 16, DataType::kBfloat16},
    {3, "f16", 16, DataType::kFloat16},
    {4, "f32", 32, DataType::kFloat32},
    {5, "f64", 64, DataType::kFloat64},
    {6, "f8E4M3FN", 8},
    {7, "f8E5M2", 8},
    {9, "index", 64, DataType::kInt64},
    {10, "i4", 4},
    {11, "i8", 8, DataType::kInt8},
    {12, "i16", 16, DataType::kInt16},
    {13, "i32", 32, DataType::kInt32},
    {14, "i64", 64, DataType::kInt64},
    {15, "ui4", 4},
    {16, "ui8", 8, DataType::kUint8},
    {17, "ui16", 16, DataType::kUint16},
    {18, "ui32", 32, DataType::kUint32},
    {19, "ui64", 64, DataType::kUint64},
    {24, "a quantized type", 0},
    {27, "f8E4M3FNUZ", 8},
    {28, "f8E5M2FNUZ", 8},
    {29, "f8E4M3B11FNUZ", 8},
    {30, "a quantized type", 0},
    {31, "i2", 2},
    {32, "ui2", 2},
    {34, "tf32", 19},
    {35, "f8E4M3", 8},
    {36, "f8E3M4", 8},
    {37, "f4E2M1FN", 4},
    {38, "f6E2M3FN", 6},
    {39, "f6E3M2FN", 6},
    {40, "f8E8M0FNU", 8},
};

struct Encoded {
  // The dialect is empty for an entry that is stored as text.
  std::string_view dialect;
  Cursor bytes;
};

class TableReader {
 public:
  TableReader(const std::vector<std::string_view>& strings, Module& module)
      : strings_(strings), types_(module.types), attributes_(module.attributes) {}

  void Read(std::span<Encoded> attributes, std::span<Encoded> types) {
    attributes_.resize(attributes.size());
    types_.resize(types.size());
    for (size_t i = 0; i < types.size(); ++i) {
      if (types[i].dialect == "vhlo") ReadVhloType(types[i].bytes, types_[i]);
      if (types[i].dialect == "builtin") ReadBuiltinType(types[i].bytes, types_[i]);
    }
    // A type may refer to one that comes later in the table.
    for (const auto& [complex, part] : complexes_) {
      complex->dtype = part->dtype == DataType::kFloat32   ? DataType::kComplex64
                       : part->dtype == DataType::kFloat64 ? DataType::kComplex128
                                                           : DataType::kInvalid;
    }
    for (const auto& [tensor, element] : tensors_) {
      if (element->kind != Type::Kind::kElement) continue;
      tensor->dtype = element->dtype;
      tensor->name = element->name;
    }
    for (size_t i = 0; i < attributes.size(); ++i) {
      auto& [dialect, bytes] = attributes[i];
      if (dialect == "vhlo") ReadVhloAttribute(bytes, attributes_[i]);
      if (dialect == "builtin") ReadBuiltinAttribute(bytes, attributes_[i]);
    }
  }

 private:
  static Shape ReadShape(Cursor& in) {
    const size_t rank = in.Count();
    if (rank > kMaxRank) in.Fail("a tensor has too many axes");
    Shape shape;
    for (size_t axis = 0; axis < rank && in.ok(); ++axis) {
      const int64_t size = in.SignedVarint();
      const bool is_dynamic = size == std::numeric_limits<int64_t>::min();
      if (size < 0 && !is_dynamic) in.Fail("a dimension is negative");
      shape.Append(size < 0 ? kUnknownDim : size);
    }
    if (shape.IsFullyKnown() && !shape.CheckConcrete().ok()) in.Fail("a tensor is too large");
    return shape;
  }

  void ReadVhloType(Cursor& in, Type& type) {
    const uint64_t code = in.Varint();
    for (const ElementType& element : kElementTypes) {
      if (element.code == code)
        type = {Type::Kind::kElement, element.dtype, element.bits, element.name, {}};
    }
    if (code == kTokenType) type.kind = Type::Kind::kToken;
    if (code == kTupleType) {
      type.kind = Type::Kind::kTuple;
      type.parts.resize(in.Count());
      for (const Type*& part : type.parts) part = &in.Entry(types_);
    }
    if (code == kComplexType) {
      type.kind = Type::Kind::kElement;
      type.name = "complex";
      complexes_.emplace_back(&type, &in.Entry(types_));
    }
    // The encoding holds the bounds of dynamic dimensions, which only XLA's allocator needs.
    if (code == kEncodedTensorType) in.Entry(attributes_);
    if (code == kTensorType || code == kEncodedTensorType || code == kUnrankedTensorType) {
      type.kind = Type::Kind::kTensor;
      type.shape = code == kUnrankedTensorType ? Shape::UnknownRank() : ReadShape(in);
      tensors_.emplace_back(&type, &in.Entry(types_));
    }
  }

  // The module's own attributes, such as its number of partitions, have these types.
  static void ReadBuiltinType(Cursor& in, Type& type) {
    if (in.Varint() != kBuiltinIntegerType) return;
    const uint64_t bits = in.Varint() >> 2;
    if (bits <= 64) type.bits = static_cast<int>(bits);
  }

  static void ReadInteger(Cursor& in, const Type& type, Attribute& attribute) {
    if (type.bits == 0) return;
    attribute.kind = Attribute::Kind::kInteger;
    const uint64_t bits = type.bits <= 8 ? in.Byte() : in.SignedVarint();
    const bool is_signed = type.bits > 1 && !type.name.starts_with("ui");
    const int spare = is_signed ? 64 - type.bits : 0;
    attribute.integer = static_cast<int64_t>(bits << spare) >> spare;
  }

  static void ReadFloat(Cursor& in, const Type& type, Attribute& attribute) {
    if (type.dtype != DataType::kFloat32 && type.dtype != DataType::kFloat64) return;
    attribute.kind = Attribute::Kind::kFloat;
    const int64_t bits = in.SignedVarint();
    attribute.real = type.dtype == DataType::kFloat64
                         ? std::bit_cast<double>(bits)
                         : std::bit_cast<float>(static_cast<uint32_t>(bits));
  }

  static void ReadTensor(Cursor& in, const Type& type, Attribute& attribute) {
    attribute.kind = Attribute::Kind::kTensor;
    attribute.type = &type;
    attribute.bytes = in.Bytes(in.Varint());
    if (type.kind != Type::Kind::kTensor || !type.shape.IsFullyKnown())
      return in.Fail("a constant has no fixed shape");
    if (type.dtype == DataType::kInvalid) return;
    const size_t bytes = attribute.bytes.size(), element = ElementSize(type.dtype);
    const int64_t count = type.shape.num_elements();
    const bool is_packed =
        type.dtype == DataType::kBool && std::cmp_equal(bytes, CeilDiv(count, 8));
    const bool is_full = bytes % element == 0 && std::cmp_equal(bytes / element, count);
    if (bytes != element && !is_packed && !is_full)
      in.Fail("a constant's bytes do not match its shape");
  }

  void ReadParts(Cursor& in, Attribute::Kind kind, size_t count, Attribute& attribute) {
    attribute.kind = kind;
    for (size_t i = 0; i < count; ++i) attribute.parts.push_back(&in.Entry(attributes_));
  }

  void ReadString(Cursor& in, Attribute& attribute) {
    attribute.kind = Attribute::Kind::kString;
    attribute.bytes = in.Entry(strings_);
  }

  void ReadVhloAttribute(Cursor& in, Attribute& attribute) {
    switch (in.Varint()) {
      case kArray:
        return ReadParts(in, Attribute::Kind::kArray, in.Count(), attribute);
      case kDictionary:
        return ReadParts(in, Attribute::Kind::kDictionary, 2 * in.Count(), attribute);
      case kBoolean:
      case kComparisonDirection:
      case kComparisonType:
      case kFftType:
      case kRngAlgorithm:
      case kRngDistribution:
      case kTranspose:
        attribute.kind = Attribute::Kind::kInteger;
        attribute.integer = static_cast<int64_t>(in.Varint());
        return;
      case kFloat:
        return ReadFloat(in, in.Entry(types_), attribute);
      case kInteger:
        return ReadInteger(in, in.Entry(types_), attribute);
      case kString:
        return ReadString(in, attribute);
      case kTensor:
        return ReadTensor(in, in.Entry(types_), attribute);
      default:
        return;
    }
  }

  void ReadBuiltinAttribute(Cursor& in, Attribute& attribute) {
    switch (const uint64_t code = in.Varint()) {
      case kBuiltinDictionary:
        return ReadParts(in, Attribute::Kind::kDictionary, 2 * in.Count(), attribute);
      case kBuiltinString:
        return ReadString(in, attribute);
      case kBuiltinInteger:
        return ReadInteger(in, in.Entry(types_), attribute);
      case kCallSiteLocation:
        return ReadParts(in, Attribute::Kind::kLocations, 2, attribute);
      case kFusedLocation:
      case kFusedLocationWithMetadata:
        return ReadParts(in, Attribute::Kind::kLocations, in.Count(), attribute);
      case kNameLocation:
        return ReadParts(in, Attribute::Kind::kNamedLocation, 2, attribute);
      case kLineLocation:
      case kRangeLocation:
        ReadParts(in, Attribute::Kind::kFileLocation, 1, attribute);
        // A range is a list of numbers, of which the first is the line.
        if (code == kLineLocation || in.Count() > 0)
          attribute.integer = static_cast<int64_t>(in.Varint());
        return;
      default:
        return;
    }
  }

  const std::vector<std::string_view>& strings_;
  std::vector<Type>& types_;
  std::vector<Attribute>& attributes_;
  // Each pair is a type and its element type, which may not have been read yet.
  std::vector<std::pair<Type*, const Type*>> complexes_, tensors_;
};

}  // namespace

void ReadTables(Cursor index, Cursor data, const std::vector<std::string_view>& strings,
                const std::vector<std::string_view>& dialects, Module& module) {
  const size_t num_attributes = index.Count(), num_types = index.Count();
  std::vector<Encoded> entries;
  while (index.has_more()) {
    const std::string_view dialect = index.Entry(dialects);
    for (size_t count = index.Count(); count > 0; --count) {
      const auto [size, is_binary] = index.VarintAndFlag();
      entries.push_back({is_binary ? dialect : "", data.Part(size)});
    }
  }
  if (entries.size() != num_attributes + num_types)
    index.Fail("the table of types and attributes has the wrong length");
  if (!index.ok()) return;
  const std::span<Encoded> all(entries);
  TableReader(strings, module).Read(all.first(num_attributes), all.subspan(num_attributes));
}

}  // namespace runnel::stablehlo
