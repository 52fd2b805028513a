#include "common_runtime/formats/stablehlo/importer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"

namespace runnel::stablehlo {
namespace {

const Converter* FindConverter(const Operation& operation) {
  static const Converters* const converters = [] {
    auto* all = new Converters;
    for (const auto add :
         {AddControlConverters, AddElementwiseConverters, AddNumericConverters, AddShapeConverters})
      add(*all);
    return all;
  }();
  const auto found = operation.dialect == "vhlo" ? converters->find(operation.name)
                                                 : converters->find(operation.FullName());
  return found == converters->end() ? nullptr : &found->second;
}

// What the nodes of an operation are named after, such as "model.py:12/dense/dot_general".
std::string OriginOf(const Operation& operation, const Location& location) {
  constexpr size_t kLongestPart = 80;
  const auto end_of = [&](std::string_view text) {
    return text.substr(text.size() - std::min(text.size(), kLongestPart));
  };
  std::string_view name = end_of(location.name.empty() ? operation.name : location.name);
  while (name.starts_with("jit(") && name.find(")/") != std::string_view::npos)
    name.remove_prefix(name.find(")/") + 2);
  std::string_view file = end_of(location.file);
  file.remove_prefix(file.rfind('/') + 1);
  return file.empty() ? std::string(name) : absl::StrCat(file, ":", location.line, "/", name);
}

// Checks `value` against `type`, and gives it the static sizes that the type declares.
absl::StatusOr<Value> Conform(const Value& value, const Type& type, bool checks_shape) {
  if (value.rank() > kMaxRank) return InvalidArgument("a tensor has over %d axes", kMaxRank);
  if (type.kind != Type::Kind::kTensor) return value;
  if (value.dtype() != type.dtype || (checks_shape && !Compatible(value.shape(), type.shape))) {
    return InvalidArgument("a value is %v%v, but the module declares %v%v", value.dtype(),
                           value.shape(), type.dtype, type.shape);
  }
  Dims dims = value.dims();
  for (int axis = 0; checks_shape && axis < type.shape.rank(); ++axis) {
    if (type.shape.dim(axis) != kUnknownDim) dims[axis] = type.shape.dim(axis);
  }
  if (std::ranges::any_of(dims, [](const xla::Dim& size) { return size.IsStaticBelow(0); }))
    return InvalidArgument("a size is negative or too large");
  return value.WithDims(std::move(dims));
}

absl::StatusOr<Values> ArgumentsOfMain(const Module& module, const Block& main,
                                       const ImportOptions& options, xla::Builder& b) {
  Values arguments;
  int count = 0;
  std::optional<int> platform = options.platform_index;
  for (const ValueId id : main.arguments) {
    const Type& type = *module.value_types[id];
    RETURN_IF_ERROR(LeavesOf(type).status());
    if (type.kind == Type::Kind::kToken) {
      arguments.push_back(xla::Scalar(b, DataType::kBool, 0));
    } else if (type.kind != Type::Kind::kTensor || !type.shape.has_rank()) {
      return Unimplemented("each argument of the module must be a tensor of known rank");
    } else if (platform.has_value()) {
      arguments.push_back(xla::Integer(b, type.dtype, *platform));
      platform.reset();
    } else {
      b.set_origin(absl::StrCat("argument_", count++));
      const Edge given = b.AddArgument(type.dtype, !type.shape.IsFullyKnown());
      const Edge checked = b.Add("EnsureShape", {given}, {{"shape", type.shape}});
      arguments.push_back(Value::OfShape(b, checked, type.shape));
    }
  }
  return arguments;
}

}  // namespace

Importer::Importer(const Module& module, const ImportOptions& options, xla::Builder& builder)
    : module_(module),
      options_(options),
      builder_(builder),
      values_(module.value_types.size()),
      sources_(module.value_types.size()) {
  for (const Operation& function : module.root.regions[0].operations) {
    const Attribute* name = function.Find("sym_name");
    if (function.name == "func" && name != nullptr && function.regions.size() == 1)
      functions_[name->bytes] = function.regions.data();
  }
}

absl::StatusOr<const Block*> Importer::FindFunction(std::string_view name) const {
  const auto found = functions_.find(name);
  if (found == functions_.end()) return InvalidArgument("the module has no function '%s'", name);
  return found->second;
}

Values Importer::Operands(const Operation& operation) const {
  Values operands;
  for (const ValueId id : operation.operands) {
    if (operands.size() > kMaxOperations) break;
    operands.insert(operands.end(), values_[id].begin(), values_[id].end());
  }
  return operands;
}

absl::Status Importer::Bind(std::span<const ValueId> ids, const Values& values) {
  size_t next = 0;
  for (const ValueId id : ids) {
    ASSIGN_OR_RETURN(const std::vector<const Type*> leaves, LeavesOf(*module_.value_types[id]));
    if (next + leaves.size() > values.size()) return InvalidArgument("some values are missing");
    values_[id].clear();
    for (const Type* leaf : leaves) {
      ASSIGN_OR_RETURN(values_[id].emplace_back(), Conform(values[next++], *leaf, !is_mapping_));
    }
  }
  return next == values.size() ? absl::OkStatus() : InvalidArgument("there are too many values");
}

Location Importer::LocationOf(const Operation& operation) const {
  const Location own = Location::Of(*operation.location);
  return own.file.empty() ? Location{own.name, place_.file, place_.line} : own;
}

absl::StatusOr<Tensor> Importer::ElementsOf(const Attribute& attribute) {
  const auto [entry, is_new] = constants_.try_emplace(&attribute);
  if (is_new) entry->second = StoredElements(attribute);
  return entry->second;
}

absl::Status Importer::RunOperation(const Operation& operation) {
  const Converter* converter = FindConverter(operation);
  if (converter == nullptr) return Unimplemented("Runnel lacks this operation");
  std::vector<const Type*> types;
  for (const ValueId id : operation.results) {
    ASSIGN_OR_RETURN(const std::vector<const Type*> leaves, LeavesOf(*module_.value_types[id]));
    if (types.size() <= kMaxOperations) types.insert(types.end(), leaves.begin(), leaves.end());
    sources_[id] = &operation;
  }
  Op op(*this, operation, Operands(operation), types);
  work_ += 1 + static_cast<int64_t>(op.operands().size() + types.size()) / 4;
  if (work_ > kMaxOperations)
    return ResourceExhausted("the module has over %d operations once inlined", kMaxOperations);
  RETURN_IF_ERROR(converter->Admit(op));
  const std::string outer = builder_.origin();
  const Location caller = std::exchange(place_, LocationOf(operation));
  builder_.set_origin(OriginOf(operation, place_));
  const Results results = converter->build(op);
  place_ = caller;
  builder_.set_origin(outer);
  RETURN_IF_ERROR(builder_.status());
  RETURN_IF_ERROR(results.status());
  return Bind(operation.results, *results);
}

absl::StatusOr<Values> Importer::Run(const Block& block, const Values& arguments) {
  if (block.operations.empty() || block.operations.back().name != "return")
    return InvalidArgument("a region does not end in a return");
  if (running_.contains(&block)) return Unimplemented("a function of the module calls itself");
  if (running_.size() >= kMaxCallDepth)
    return InvalidArgument("calls and regions nest more than %d deep", kMaxCallDepth);
  RETURN_IF_ERROR(builder_.status());
  RETURN_IF_ERROR(Bind(block.arguments, arguments));
  running_.insert(&block);
  absl::Status status;
  for (size_t i = 0; status.ok() && i + 1 < block.operations.size(); ++i) {
    const Operation& operation = block.operations[i];
    has_located_error_ = false;
    status = RunOperation(operation);
    // Only the innermost operation is named.
    if (status.ok() || std::exchange(has_located_error_, true)) continue;
    const std::string place = LocationOf(operation).ToString();
    status =
        WithContext(status, absl::StrCat(operation.FullName(), place.empty() ? "" : " at ", place));
  }
  running_.erase(&block);
  RETURN_IF_ERROR(status);
  return Operands(block.operations.back());
}

bool Importer::IsElementwise(const Block& block, int depth) {
  // A block counts as not elementwise while it is being looked at, which ends any recursion.
  if (const auto [entry, is_new] = is_elementwise_.try_emplace(&block, false); !is_new)
    return entry->second;
  const auto is_scalar = [&](ValueId id) {
    const Type& type = *module_.value_types[id];
    return type.kind == Type::Kind::kTensor && type.shape.is_scalar();
  };
  const auto suits = [&](const Operation& operation) {
    if (!std::ranges::all_of(xla::Join(operation.operands, operation.results), is_scalar))
      return false;
    const Attribute* callee = operation.Find(operation.name == "call" ? "callee" : "decomposition");
    if (callee != nullptr && (operation.name == "call" || operation.name == "composite")) {
      const absl::StatusOr<const Block*> function = FindFunction(callee->bytes);
      return function.ok() && depth < kMaxCallDepth && IsElementwise(**function, depth + 1);
    }
    const Converter* converter = FindConverter(operation);
    return operation.name == "return" || (converter != nullptr && converter->is_elementwise);
  };
  const bool is_elementwise = std::ranges::all_of(block.operations, suits);
  return is_elementwise_[&block] = is_elementwise;
}

xla::Body Importer::BodyOf(const Block& block) {
  const bool is_elementwise = IsElementwise(block, 0);
  const auto call = [this, &block, is_elementwise](const Values& arguments) {
    const bool was_mapping = std::exchange(is_mapping_, is_elementwise);
    Results results = Run(block, arguments);
    is_mapping_ = was_mapping;
    builder_.Fail(results.status());
    return std::move(results).value_or(Values());
  };
  return {call, is_elementwise};
}

absl::StatusOr<xla::Edges> Import(const Module& module, const ImportOptions& options,
                                  xla::Builder& builder) {
  Importer importer(module, options, builder);
  ASSIGN_OR_RETURN(const Block* main, importer.FindFunction("main"));
  ASSIGN_OR_RETURN(const Values arguments, ArgumentsOfMain(module, *main, options, builder));
  RETURN_IF_ERROR(importer.Run(*main, arguments).status());
  builder.set_origin("result");
  xla::Edges results;
  for (const ValueId id : main->operations.back().operands) {
    if (module.value_types[id]->kind == Type::Kind::kToken) continue;
    for (const Value& result : importer.ValuesOf(id)) results.push_back(result.edge());
  }
  return results;
}

}  // namespace runnel::stablehlo
