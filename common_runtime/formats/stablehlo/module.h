#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_MODULE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_MODULE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"

// A StableHLO module as its file has it. Types and attributes may refer to each other in cycles,
// so whoever follows their pointers must bound the walk.
namespace runnel::stablehlo {

struct Type {
  enum class Kind : uint8_t { kOther, kElement, kTensor, kToken, kTuple };

  Kind kind = Kind::kOther;
  // This is the dtype of an element, or of a tensor's elements, and kInvalid if Runnel lacks it.
  DataType dtype = DataType::kInvalid;
  // An integer or a float has this width.
  int bits = 0;
  // Messages use this name for a type that has no dtype.
  std::string_view name = "an unknown type";
  Shape shape;
  // Only a tuple has parts.
  std::vector<const Type*> parts = {};
};

struct Attribute {
  enum class Kind : uint8_t {
    kOther,
    kInteger,  // Also a boolean or an enumerator.
    kFloat,
    kString,
    kTensor,  // `bytes` has every element, or one for all. Booleans may be packed into bits.
    kArray,
    kDictionary,    // `parts` has names and values in turn.
    kFileLocation,  // `parts` has the file's name, and `integer` the line.
    kNamedLocation,
    kLocations,  // The innermost comes first.
  };

  // The value of a dictionary's entry, or null.
  const Attribute* Find(std::string_view key) const;

  Kind kind = Kind::kOther;
  int64_t integer = 0;
  double real = 0;
  std::string_view bytes;
  const Type* type = nullptr;
  std::vector<const Attribute*> parts;
};

// Where an operation came from in the exporter's source. Either part may be missing.
struct Location {
  static Location Of(const Attribute& attribute);
  // Returns text such as "model.py:12 (jit(f)/add)".
  std::string ToString() const;

  std::string_view name, file;
  int64_t line = 0;
};

// The place of a value in `Module::value_types`.
using ValueId = int;

struct Operation;

// StableHLO's regions have one block, whose last operation gives the results.
struct Block {
  std::vector<ValueId> arguments;
  std::vector<Operation> operations;
};

struct Operation {
  // Returns null if the operation has no such attribute.
  const Attribute* Find(std::string_view key) const;
  // Returns the name with its dialect, such as "stablehlo.add".
  std::string FullName() const;

  std::string_view dialect;
  // VHLO's suffix is split off, so "add_v1" has the name "add" and the version 1.
  std::string_view name;
  int version = 0;
  const Attribute* location = nullptr;
  const Attribute* dictionary = nullptr;
  std::vector<std::pair<std::string_view, const Attribute*>> properties;
  std::vector<ValueId> operands, results;
  std::vector<Block> regions;
};

// A module views the bytes that it was read from, which must outlive it.
struct Module {
  Module() = default;
  Module(Module&&) noexcept = default;
  Module& operator=(Module&&) noexcept = default;

  // This is the version of StableHLO, such as "1.17.0".
  std::string_view version;
  std::vector<Type> types;
  std::vector<Attribute> attributes;
  std::vector<const Type*> value_types;
  Operation root;  // Its one region holds the functions.
};

// Calls `visit` on `operation`, and on all that are nested in it.
template <typename Visitor>
void ForEachOperation(const Operation& operation, const Visitor& visit) {
  visit(operation);
  for (const Block& block : operation.regions) {
    for (const Operation& inner : block.operations) ForEachOperation(inner, visit);
  }
}

}  // namespace runnel::stablehlo

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_MODULE_H_
