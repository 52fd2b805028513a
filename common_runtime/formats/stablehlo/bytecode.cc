#include "common_runtime/formats/stablehlo/bytecode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common_runtime/formats/stablehlo/cursor.h"
#include "common_runtime/formats/stablehlo/properties.h"
#include "common_runtime/formats/stablehlo/tables.h"
#include "framework/base/errors.h"

namespace runnel::stablehlo {
namespace {

constexpr std::string_view kMagic = "ML\xEFR";

// The versions of MLIR's bytecode, by what each added.
enum Format : uint8_t {
  kDialectVersions = 1,
  kNestedSections = 2,
  kUseListOrders = 3,
  kOptionalLocations = 4,
  kNativeProperties = 5,
  kNewestFormat = 6,
};

enum Section : uint8_t {
  kStrings = 0,
  kDialects = 1,
  kTableData = 2,
  kTableIndex = 3,
  kOperations = 4,
  kDialectVersion = 7,
  kProperties = 8,
  kNumSections = 9,
};

// The bits that say which parts an operation has.
enum Part : uint8_t {
  kHasAttributes = 1,
  kHasResults = 2,
  kHasOperands = 4,
  kHasSuccessors = 8,
  kHasRegions = 16,
  kHasUseListOrders = 32,
  kHasProperties = 64,
};

struct OperationName {
  std::string_view dialect, name;
  int version = 0;
  std::vector<std::string_view> properties;
};

OperationName ParseOperationName(std::string_view dialect, std::string_view name) {
  if (dialect != "vhlo") return {dialect, name, 0, {}};
  const size_t suffix = name.size() - std::min<size_t>(name.size(), 3);
  int version = 0;
  if (!name.substr(suffix).starts_with("_v") ||
      !absl::SimpleAtoi(name.substr(suffix + 2), &version))
    return {dialect, name, 0, {}};
  return {dialect, name.substr(0, suffix), version, PropertyNames(name)};
}

// `producer` is like "StableHLO_v1.17.0".
absl::StatusOr<std::string_view> CheckedVersion(std::string_view producer) {
  constexpr size_t kLongestProducer = 64;
  producer = producer.substr(0, kLongestProducer);
  std::string_view version = producer;
  const bool is_portable = absl::ConsumePrefix(&version, "StableHLO_v");
  const std::vector<std::string_view> numbers = absl::StrSplit(version, '.');
  int major = 0, minor = 0, patch = 0;
  if (!is_portable || numbers.size() != 3 || !absl::SimpleAtoi(numbers[0], &major) ||
      !absl::SimpleAtoi(numbers[1], &minor) || !absl::SimpleAtoi(numbers[2], &patch)) {
    return InvalidArgument(
        "the module was written by '%s' and is no portable StableHLO artifact; export it with "
        "jax2tf or serialize_portable_artifact",
        absl::CHexEscape(producer));
  }
  if (std::pair(major, minor) > std::pair(kNewestMajorVersion, kNewestMinorVersion)) {
    return Unimplemented(
        "the module is StableHLO %s, and this Runnel reads up to %d.%d; upgrade Runnel, or export "
        "with an older JAX",
        version, kNewestMajorVersion, kNewestMinorVersion);
  }
  return version;
}

std::pair<uint8_t, Cursor> ReadSection(Cursor& in) {
  constexpr uint8_t kIsAligned = 0x80;
  const uint8_t header = in.Byte();
  const uint64_t size = in.Varint();
  if ((header & kIsAligned) != 0) {
    const uint64_t alignment = in.Varint();
    if (!std::has_single_bit(alignment)) in.Fail("an alignment is no power of two");
    in.Bytes(-in.offset() & (alignment - 1));
  }
  return {header & ~kIsAligned, in.Part(size)};
}

Cursor ReadSection(Cursor& in, Section expected) {
  const auto [id, section] = ReadSection(in);
  if (id != expected) in.Fail("a nested section is of the wrong kind");
  return section;
}

class Reader {
 public:
  Reader(uint64_t format, Module& module) : format_(format), module_(module) {}

  void Read(Cursor& file) {
    std::array<std::optional<Cursor>, kNumSections> sections;
    while (file.has_more()) {
      const auto [id, section] = ReadSection(file);
      if (id >= kNumSections || sections[id].has_value())
        return file.Fail("a section is unknown or repeated");
      sections[id] = section;
    }
    const auto required = [&](Section id) {
      if (!sections[id].has_value()) file.Fail("a section is missing");
      return sections[id].value_or(file);
    };
    ReadStrings(required(kStrings));
    ReadDialects(required(kDialects));
    ReadTables(required(kTableIndex), required(kTableData), strings_, dialects_, module_);
    if (sections[kProperties].has_value()) ReadPropertyTable(required(kProperties));
    Cursor in = required(kOperations);
    Block top = ReadBlock(in, 0);
    if (top.operations.size() != 1 || top.operations[0].name != "module" ||
        top.operations[0].regions.size() != 1)
      return in.Fail("the file does not hold exactly one module");
    module_.root = std::move(top.operations[0]);
  }

 private:
  // The file numbers the values of all open regions in one sequence, which starts again at an
  // operation that is isolated from those around it.
  struct OpenRegion {
    uint64_t first = 0, size = 0;
    // These are the values that have been defined so far.
    std::vector<ValueId> values = {};
  };

  void ReadStrings(Cursor in) {
    std::vector<uint64_t> sizes(in.Count());
    for (auto size = sizes.rbegin(); size != sizes.rend(); ++size) *size = in.Varint();
    for (const uint64_t size : sizes) {
      if (size == 0) in.Fail("a string lacks its terminator");
      strings_.push_back(in.Bytes(size).substr(0, size - 1));
    }
  }

  void ReadDialects(Cursor in) {
    for (size_t count = in.Count(); count > 0; --count) {
      const auto [name, has_version] =
          format_ >= kDialectVersions ? in.VarintAndFlag() : std::pair(in.Varint(), false);
      dialects_.push_back(in.Entry(strings_, name));
      if (has_version) ReadSection(in, kDialectVersion);
    }
    if (format_ >= kOptionalLocations) in.Varint();  // The number of names in all groups.
    while (in.has_more()) {
      const std::string_view dialect = in.Entry(dialects_);
      for (size_t count = in.Count(); count > 0; --count) {
        const uint64_t name = format_ >= kNativeProperties ? in.VarintAndFlag().first : in.Varint();
        names_.push_back(ParseOperationName(dialect, in.Entry(strings_, name)));
      }
    }
  }

  void ReadPropertyTable(Cursor in) {
    for (size_t count = in.Count(); count > 0; --count) properties_.push_back(in.Part(in.Varint()));
  }

  void ReadProperties(Cursor& in, const OperationName& name, Operation& operation) {
    const uint64_t index = in.Varint();
    if (index >= properties_.size()) return in.Fail("an operation's properties are missing");
    Cursor values = properties_[index];
    for (const std::string_view property : name.properties)
      operation.properties.emplace_back(property, &values.Entry(module_.attributes));
  }

  // Use-list orders only serve to reproduce MLIR's own lists of uses, so they are skipped.
  static void SkipUseListOrders(Cursor& in, size_t num_values) {
    for (size_t count = num_values > 1 ? in.Count() : 1; count > 0; --count) {
      if (num_values > 1) in.Varint();
      for (size_t uses = in.Bounded(in.VarintAndFlag().first); uses > 0; --uses) in.Varint();
    }
  }

  ValueId Define(Cursor& in, const Type* type) {
    OpenRegion& region = regions_.back();
    if (region.values.size() == region.size) in.Fail("a region has more values than it declares");
    module_.value_types.push_back(type);
    return region.values.emplace_back(static_cast<ValueId>(module_.value_types.size() - 1));
  }

  ValueId ReadOperand(Cursor& in) {
    const uint64_t number = in.Varint();
    const auto region = std::ranges::find_if(
        regions_.rbegin(), regions_.rend(), [&](const OpenRegion& r) { return r.first <= number; });
    if (number - region->first < region->values.size())
      return region->values[number - region->first];
    in.Fail("a value is used before it is defined");
    return 0;
  }

  Block ReadBlock(Cursor& in, int depth) {
    Block block;
    const auto [num_operations, has_arguments] = in.VarintAndFlag();
    for (size_t count = has_arguments ? in.Count() : 0; count > 0; --count) {
      const auto [type, has_location] =
          format_ >= kOptionalLocations ? in.VarintAndFlag() : std::pair(in.Varint(), true);
      block.arguments.push_back(Define(in, &in.Entry(module_.types, type)));
      if (has_location) in.Entry(module_.attributes);
    }
    if (has_arguments && format_ >= kUseListOrders && in.Byte() != 0)
      SkipUseListOrders(in, block.arguments.size());
    for (uint64_t i = 0; i < num_operations && in.ok(); ++i)
      block.operations.push_back(ReadOperation(in, depth));
    return block;
  }

  void ReadRegions(Cursor& outer, int depth, Operation& operation) {
    if (depth >= kMaxNesting) {
      return outer.Refuse(
          InvalidArgument("the StableHLO module nests regions more than %d deep", kMaxNesting));
    }
    const auto [count, is_isolated] = outer.VarintAndFlag();
    const bool has_section = is_isolated && format_ >= kNestedSections;
    Cursor section = has_section ? ReadSection(outer, kOperations) : outer;
    Cursor& in = has_section ? section : outer;
    const uint64_t first = is_isolated ? 0 : regions_.back().first + regions_.back().size;
    for (uint64_t i = 0; i < count && in.ok(); ++i) {
      Block& block = operation.regions.emplace_back();
      const uint64_t num_blocks = in.Varint();
      if (num_blocks > 1) in.Fail("a region has several blocks");
      if (num_blocks != 1) continue;
      regions_.push_back({.first = first, .size = in.Count()});
      block = ReadBlock(in, depth + 1);
      regions_.pop_back();
    }
  }

  Operation ReadOperation(Cursor& in, int depth) {
    const OperationName& name = in.Entry(names_);
    const uint8_t parts = in.Byte();
    Operation operation;
    operation.dialect = name.dialect;
    operation.name = name.name;
    operation.version = name.version;
    operation.location = &in.Entry(module_.attributes);
    if ((parts & kHasAttributes) != 0) operation.dictionary = &in.Entry(module_.attributes);
    if ((parts & kHasProperties) != 0) ReadProperties(in, name, operation);
    std::vector<const Type*> result_types((parts & kHasResults) != 0 ? in.Count() : 0);
    for (const Type*& type : result_types) type = &in.Entry(module_.types);
    operation.operands.resize((parts & kHasOperands) != 0 ? in.Count() : 0);
    for (ValueId& operand : operation.operands) operand = ReadOperand(in);
    if ((parts & kHasSuccessors) != 0) in.Fail("an operation branches to a block");
    if ((parts & kHasUseListOrders) != 0) SkipUseListOrders(in, result_types.size());
    if ((parts & kHasRegions) != 0) ReadRegions(in, depth, operation);
    for (const Type* type : result_types) operation.results.push_back(Define(in, type));
    return operation;
  }

  const uint64_t format_;
  Module& module_;
  std::vector<std::string_view> strings_, dialects_;
  std::vector<OperationName> names_;
  std::vector<Cursor> properties_;
  std::vector<OpenRegion> regions_ = {OpenRegion()};
};

}  // namespace

absl::StatusOr<Module> ReadModule(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) {
    return InvalidArgument(
        "the module is not MLIR bytecode; export it with jax2tf or serialize_portable_artifact");
  }
  absl::Status status;
  Cursor file(bytes, status);
  file.Bytes(kMagic.size());
  const uint64_t format = file.Varint();
  const std::string_view producer = file.Bytes(file.rest().find('\0'));
  file.Byte();
  RETURN_IF_ERROR(status);
  Module module;
  ASSIGN_OR_RETURN(module.version, CheckedVersion(producer));
  if (format > kNewestFormat) {
    return Unimplemented("the module is MLIR bytecode %d, and this Runnel reads up to %d", format,
                         int{kNewestFormat});
  }
  Reader(format, module).Read(file);
  RETURN_IF_ERROR(status);
  return module;
}

}  // namespace runnel::stablehlo
