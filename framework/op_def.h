#ifndef RUNNEL_FRAMEWORK_OP_DEF_H_
#define RUNNEL_FRAMEWORK_OP_DEF_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/attr.h"
#include "framework/data_type.h"

namespace runnel {

class Composer;
class GradientBuilder;
class ShapeContext;

// An input or output of an op or function. It stands for one tensor, or for a list of them.
struct ArgDef {
  std::string name;
  DataType type = DataType::kInvalid;
  std::string type_attr = {};       // Gives the dtype, if `type` does not.
  std::string number_attr = {};     // Gives the length of a list of one dtype.
  std::string type_list_attr = {};  // Gives the dtypes of a list.
  bool is_ref = false;
};

struct AttrDef {
  std::string name;
  AttrKind kind = AttrKind::kOpaque;  // kOpaque admits any value.
  bool is_list = false;
  std::optional<AttrValue> default_value = {};
  TypeSet allowed_types = {};  // Empty admits all.
  std::vector<std::string> allowed_strings = {};
};

// What graph passes must respect, beyond data dependences.
enum class Effect : uint8_t {
  kNone,       // Outputs, and any error, depend on the inputs alone.
  kReads,      // Depends on state, but may be dropped if nothing uses it.
  kWrites,     // Changes state or asserts something, and so runs for its own sake.
  kOfCallees,  // Has those of the functions that it calls.
};

using ShapeFunction = std::function<absl::Status(ShapeContext&)>;
using Composition = void (*)(Composer&);
using GradientFunction = void (*)(GradientBuilder&);

// The one definition of an op, or the signature of a function.
struct OpDef {
  const AttrDef* FindAttr(std::string_view attr_name) const;

  // Each is "name: kind" or "name: kind = default". A kind is int, float, bool, string, type,
  // shape, tensor, func, list(kind), {A, B} for one of some strings, or a class of dtypes: index,
  // integer, floating, inexact, real, numeric, quantized or plain.
  OpDef& Attrs(std::initializer_list<std::string_view> specs);

  // `values` are the inputs, counted from the end if negative, whose elements `function` reads.
  OpDef& Shapes(ShapeFunction function, std::initializer_list<int> values = {});
  // The shape function copes with kUnknownValue.
  OpDef& WithUnknownValues();
  // The shape function copes with inputs of unknown rank.
  OpDef& WithUnknownRanks();

  OpDef& Stateful(Effect op_effect);
  // The op is cheap if it is the last to use its first input, and copies all of it otherwise.
  OpDef& UpdatesFirstInput();
  // Narrow dtypes may be computed in a wider one, and the result cast back.
  OpDef& Widens();
  // `function` spells the op in other ops, unless it leaves a node to the kernels.
  OpDef& ComposedBy(Composition function);
  // `function` spells the gradients of the inputs in other ops, given those of the outputs.
  OpDef& Gradient(GradientFunction function);

  std::string name;
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;
  bool is_stateful = false;  // As files record it.

  Effect effect = Effect::kNone;
  ShapeFunction shape_function = nullptr;  // If null, only the kernel knows the output shapes.
  std::vector<int> shape_values;
  bool accepts_unknown_values = false;
  bool accepts_unknown_ranks = false;
  bool updates_first_input = false;
  bool widens = false;
  Composition composition = nullptr;
  GradientFunction gradient = nullptr;
};

// Filled once at start-up, and read-only afterwards.
class OpRegistry {
 public:
  // `signature` is like "(values: N * T, rest: list Tin, v: ref T, axis: int32) -> (output: T)".
  // The attributes that it mentions need no declaration.
  OpDef& Define(std::string_view name, std::string_view signature);

  const OpDef* Find(std::string_view name) const;
  const std::map<std::string, OpDef, std::less<>>& ops() const { return ops_; }

 private:
  std::map<std::string, OpDef, std::less<>> ops_;
};

// The kind that AttrTypeName calls `name`, or kOpaque.
AttrDef AttrDefOfType(std::string attr_name, std::string_view type_name);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OP_DEF_H_
