// Prints each op's definition as JSON, with the dtypes that each back end can run it for.

#include <cmath>
#include <iostream>
#include <string>
#include <vector>

#include "framework/ops/addons.h"
#include "framework/ops/standard_ops.h"
#include "nlohmann/json.hpp"
#include "tools/ops/probe.h"

namespace runnel {
namespace {

using Json = nlohmann::json;

Json Describe(const std::vector<ArgDef>& args) {
  Json list = Json::array();
  for (const ArgDef& arg : args) {
    list.push_back({{"name", arg.name},
                    {"type", arg.type == DataType::kInvalid ? "" : DataTypeName(arg.type)},
                    {"type_attr", arg.type_attr},
                    {"number_attr", arg.number_attr},
                    {"type_list_attr", arg.type_list_attr},
                    {"is_ref", arg.is_ref}});
  }
  return list;
}

Json Describe(const AttrValue& value) {
  if (!value.reals().empty()) return std::vector(value.reals().begin(), value.reals().end());
  if (value.is_list()) return std::vector(value.integers().begin(), value.integers().end());
  switch (value.kind()) {
    case AttrKind::kInt:
      return value.integer();
    case AttrKind::kFloat:
      return std::isfinite(value.real()) ? Json(value.real()) : Json(value.ToString());
    case AttrKind::kBool:
      return value.boolean();
    case AttrKind::kType:
      return DataTypeName(value.type());
    default:
      return value.text();
  }
}

Json Describe(const OpDef& op) {
  Json json = {{"inputs", Describe(op.inputs)},
               {"outputs", Describe(op.outputs)},
               {"attrs", Json::object()},
               {"stateful", op.is_stateful},
               {"is_generic", DataTypeAttr(op) != nullptr}};
  for (const AttrDef& attr : op.attrs) {
    Json& entry = json["attrs"][attr.name];
    entry["type"] = AttrTypeName(attr.kind, attr.is_list);
    if (attr.default_value) entry["default"] = Describe(*attr.default_value);
    if (!attr.allowed_strings.empty()) entry["allowed"] = attr.allowed_strings;
  }
  for (const char* back_end : {"cpu", "compiler", "gpu"}) json[back_end] = Json::array();
  for (int number = 0; number < 32; ++number) {
    const auto dtype = static_cast<DataType>(number);
    if (!kAllTypes.contains(dtype)) continue;
    const BackEnds found = Probe(op, dtype);
    if (found.cpu) json["cpu"].push_back(DataTypeName(dtype));
    if (found.compiler) json["compiler"].push_back(DataTypeName(dtype));
    if (found.gpu) json["gpu"].push_back(DataTypeName(dtype));
  }
  return json;
}
}  // namespace
}  // namespace runnel

int main() {
  runnel::OpRegistry addons;
  runnel::DefineAddonFamilies(addons);
  nlohmann::json ops;
  for (const auto& [name, op] : runnel::StandardOps().ops()) {
    if (name.starts_with('_')) continue;
    ops[name] = runnel::Describe(op);
    ops[name]["is_addon"] = addons.Find(name) != nullptr;
  }
  std::cout << ops << '\n';
}
