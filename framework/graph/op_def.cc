#include "framework/graph/op_def.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace runnel {
namespace {

std::pair<std::string_view, std::string_view> SplitOnce(std::string_view text,
                                                        std::string_view at) {
  const size_t position = text.find(at);
  if (position == std::string_view::npos) return {text, ""};
  return {absl::StripAsciiWhitespace(text.substr(0, position)),
          absl::StripAsciiWhitespace(text.substr(position + at.size()))};
}

// Splits "(a, b)", "[a, b]" or "{a, b}" into its items.
std::vector<std::string_view> Items(std::string_view text) {
  return absl::StrSplit(text.substr(1, text.size() - 2), ", ", absl::SkipEmpty());
}

void Declare(OpDef& op, AttrDef attr) {
  const auto known = std::ranges::find(op.attrs, attr.name, &AttrDef::name);
  (known == op.attrs.end() ? op.attrs.emplace_back() : *known) = std::move(attr);
}

std::vector<ArgDef> ParseArgs(std::string_view list, OpDef& op) {
  std::vector<ArgDef> args;
  for (const std::string_view item : Items(list)) {
    auto [name, type] = SplitOnce(item, ":");
    ArgDef& arg = args.emplace_back(ArgDef{.name = std::string(name)});
    arg.is_ref = absl::ConsumePrefix(&type, "ref ");
    if (const auto [number, element] = SplitOnce(type, "*"); !element.empty()) {
      arg.number_attr = number;
      Declare(op, {.name = arg.number_attr, .kind = AttrKind::kInt});
      type = element;
    }
    if (absl::ConsumePrefix(&type, "list ")) {
      arg.type_list_attr = type;
      Declare(op, {.name = arg.type_list_attr, .kind = AttrKind::kType, .is_list = true});
    } else if (const std::optional<DataType> dtype = DataTypeFromName(type)) {
      arg.type = *dtype;
    } else {
      arg.type_attr = type;
      Declare(op, {.name = arg.type_attr, .kind = AttrKind::kType});
    }
  }
  return args;
}

AttrDef ParseKind(std::string name, std::string_view kind) {
  constexpr std::array<std::pair<std::string_view, TypeSet>, 8> kClasses = {{
      {"index", kIndexTypes},
      {"integer", kIntegerTypes},
      {"floating", kFloatTypes},
      {"inexact", kFloatTypes | kComplexTypes},
      {"real", kRealTypes},
      {"numeric", kNumericTypes},
      {"quantized", kQuantizedTypes},
      {"plain", kPlainTypes},
  }};
  for (const auto& [class_name, types] : kClasses) {
    if (kind == class_name)
      return {.name = std::move(name), .kind = AttrKind::kType, .allowed_types = types};
  }
  if (!kind.starts_with('{')) return AttrDefOfType(std::move(name), kind);
  const std::vector<std::string_view> choices = Items(kind);
  return {.name = std::move(name),
          .kind = AttrKind::kString,
          .allowed_strings = {choices.begin(), choices.end()}};
}

template <typename T>
T ParseNumber(std::string_view text) {
  double value = 0;
  return absl::SimpleAtod(text, &value) ? static_cast<T>(value) : T{};
}

template <typename T>
std::vector<T> ParseNumbers(std::string_view text) {
  std::vector<T> values;
  for (const std::string_view item : Items(text)) values.push_back(ParseNumber<T>(item));
  return values;
}

AttrValue ParseDefault(const AttrDef& attr, std::string_view text) {
  if (attr.is_list && attr.kind == AttrKind::kFloat) return ParseNumbers<float>(text);
  if (attr.is_list) return ParseNumbers<int64_t>(text);
  switch (attr.kind) {
    case AttrKind::kInt:
      return ParseNumber<int64_t>(text);
    case AttrKind::kFloat:
      return ParseNumber<float>(text);
    case AttrKind::kBool:
      return text == "true";
    case AttrKind::kType:
      return DataTypeFromName(text).value_or(DataType::kInvalid);
    case AttrKind::kShape:
      return Shape::UnknownRank();
    default:
      return std::string(text == "''" ? "" : text);
  }
}

}  // namespace

AttrDef AttrDefOfType(std::string attr_name, std::string_view type_name) {
  const bool is_list =
      absl::ConsumePrefix(&type_name, "list(") && absl::ConsumeSuffix(&type_name, ")");
  for (const AttrKind kind :
       {AttrKind::kType, AttrKind::kInt, AttrKind::kFloat, AttrKind::kBool, AttrKind::kString,
        AttrKind::kShape, AttrKind::kTensor, AttrKind::kFunction}) {
    if (type_name == AttrTypeName(kind, false))
      return {.name = std::move(attr_name), .kind = kind, .is_list = is_list};
  }
  return {.name = std::move(attr_name)};
}

const AttrDef* OpDef::FindAttr(std::string_view attr_name) const {
  const auto found = std::ranges::find(attrs, attr_name, &AttrDef::name);
  return found == attrs.end() ? nullptr : &*found;
}

OpDef& OpDef::Attrs(std::initializer_list<std::string_view> specs) {
  for (const std::string_view spec : specs) {
    const auto [attr_name, rest] = SplitOnce(spec, ":");
    const auto [kind, default_text] = SplitOnce(rest, "=");
    AttrDef attr = ParseKind(std::string(attr_name), kind);
    if (!default_text.empty()) attr.default_value = ParseDefault(attr, default_text);
    Declare(*this, std::move(attr));
  }
  return *this;
}

OpDef& OpDef::Shapes(ShapeFunction function, std::initializer_list<int> values) {
  shape_function = std::move(function);
  shape_values = values;
  return *this;
}

OpDef& OpDef::WithUnknownValues() {
  accepts_unknown_values = true;
  return *this;
}

OpDef& OpDef::WithUnknownRanks() {
  accepts_unknown_ranks = true;
  return *this;
}

OpDef& OpDef::Stateful(Effect op_effect) {
  is_stateful = true;
  effect = op_effect;
  return *this;
}

OpDef& OpDef::UpdatesFirstInput() {
  updates_first_input = true;
  return *this;
}

OpDef& OpDef::Widens() {
  widens = true;
  return *this;
}

OpDef& OpDef::Gradient(GradientFunction function) {
  gradient = function;
  return *this;
}

OpDef& OpDef::ComposedBy(Composition function) {
  composition = function;
  return *this;
}

OpDef& OpRegistry::Define(std::string_view name, std::string_view signature) {
  OpDef& op = ops_[std::string(name)];
  op.name = name;
  const auto [inputs, outputs] = SplitOnce(signature, "->");
  op.inputs = ParseArgs(inputs, op);
  op.outputs = ParseArgs(outputs, op);
  return op;
}

const OpDef* OpRegistry::Find(std::string_view name) const {
  const auto found = ops_.find(name);
  return found == ops_.end() ? nullptr : &found->second;
}

}  // namespace runnel
