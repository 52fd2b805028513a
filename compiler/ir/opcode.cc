#include "compiler/ir/opcode.h"

#include <algorithm>
#include <array>

namespace runnel::ir {
namespace {

constexpr auto kNames = std::to_array<std::string_view>(
    {"constant",    "undefined", "iota",         "view",       "update", "reduce", "dot",  "while",
     "conditional", "check",     "library_call", "convert",    "select", "not",    "and",  "or",
     "equal",       "not_equal", "less",         "less_equal", "neg",    "abs",    "add",  "sub",
     "mul",         "div",       "rem",          "max",        "min",    "floor",  "ceil", "round",
     "trunc",       "sqrt",      "exp",          "expm1",      "log",    "log1p",  "tanh", "erf",
     "erfc",        "sin",       "cos",          "tan",        "asin",   "acos",   "atan", "sinh",
     "cosh",        "asinh",     "acosh",        "atanh",      "atan2",  "pow"});
static_assert(kNames.size() == static_cast<size_t>(Opcode::kPow) + 1);

}  // namespace

std::string_view NameOf(Opcode opcode) { return kNames[static_cast<size_t>(opcode)]; }

std::optional<Opcode> OpcodeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Opcode>(found - kNames.begin());
}

int ArityOf(Opcode opcode) {
  using enum Opcode;
  if (opcode == kSelect) return 3;
  const bool is_binary = (opcode >= kAnd && opcode <= kLessEqual) ||
                         (opcode >= kAdd && opcode <= kMin) || opcode >= kAtan2;
  return is_binary ? 2 : 1;
}

TypeSet OperandTypesOf(Opcode opcode) {
  using enum Opcode;
  if (opcode >= kFloor) return kRealArithmeticTypes;
  if (opcode >= kLess) return kArithmeticTypes;
  if (opcode >= kEqual) return kNativeValueTypes;
  return opcode >= kNot ? TypeSet{DataType::kBool} : kValueTypes;
}

}  // namespace runnel::ir
