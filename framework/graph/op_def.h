#ifndef RUNNEL_FRAMEWORK_GRAPH_OP_DEF_H_
#define RUNNEL_FRAMEWORK_GRAPH_OP_DEF_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/graph/attr.h"
#include "framework/tensor/data_type.h"

// The definitions of ops, and their registry. Each op is defined once, with its signature, its
// shape function, and any composition or gradient.
namespace runnel {

class Composer;
class GradientBuilder;
class ShapeContext;

// An ArgDef is an input or output of an op or function. It stands for one tensor or for a list of
// tensors.
struct ArgDef {
  std::string name;
  DataType type = DataType::kInvalid;
  std::string type_attr = {};       // This attribute gives the dtype, if `type` does not.
  std::string number_attr = {};     // This attribute gives the length of a list of one dtype.
  std::string type_list_attr = {};  // This attribute gives the dtypes of a mixed list.
  bool is_ref = false;
};

// An AttrDef declares one attribute of an op, with its default and the values that it admits.
struct AttrDef {
  std::string name;
  AttrKind kind = AttrKind::kOpaque;  // kOpaque admits any value.
  bool is_list = false;
  std::optional<AttrValue> default_value = {};
  TypeSet allowed_types = {};  // An empty set admits every dtype.
  std::vector<std::string> allowed_strings = {};
};

// An op's Effect says what graph passes must respect beyond its data dependences.
enum class Effect : uint8_t {
  kNone,   // The outputs, and any error, depend on the inputs alone.
  kReads,  // The op reads state, but may be dropped if nothing uses its outputs.
  // The op changes state or asserts something, so it runs even if nothing uses its outputs.
  kWrites,
  kOfCallees,  // The op has the effects of the functions that it calls.
};

using ShapeFunction = std::function<absl::Status(ShapeContext&)>;
using Composition = void (*)(Composer&);
using GradientFunction = void (*)(GradientBuilder&);

// An OpDef is the one definition of an op, or the signature of a function.
struct OpDef {
  const AttrDef* FindAttr(std::string_view attr_name) const;

  // Declares attributes, each as "name: kind" or "name: kind = default". A kind is int, float,
  // bool, string, type, shape, tensor, func, list(kind), {A, B} for one of some strings, or a class
  // of dtypes: index, integer, floating, inexact, real, numeric, quantized or plain.
  OpDef& Attrs(std::initializer_list<std::string_view> specs);

  // Sets the shape function. `values` lists the inputs whose elements `function` reads, and a
  // negative index counts from the end.
  OpDef& Shapes(ShapeFunction function, std::initializer_list<int> values = {});
  // Declares that the shape function accepts kUnknownValue among the elements that it reads.
  OpDef& WithUnknownValues();
  // Declares that the shape function accepts inputs of unknown rank.
  OpDef& WithUnknownRanks();

  OpDef& Stateful(Effect op_effect);
  // Declares that the op updates its first input in place if it is that input's last user, and
  // otherwise copies all of it.
  OpDef& UpdatesFirstInput();
  // Declares that narrow dtypes may be computed in a wider dtype, with the result cast back.
  OpDef& Widens();
  // Sets the composition, which replaces a node with other ops. A node that `function` leaves
  // unchanged runs on a kernel.
  OpDef& ComposedBy(Composition function);
  // Sets the gradient function, which builds the inputs' gradients from the outputs' gradients.
  OpDef& Gradient(GradientFunction function);

  std::string name;
  std::vector<ArgDef> inputs;
  std::vector<ArgDef> outputs;
  std::vector<AttrDef> attrs;
  bool is_stateful = false;  // This flag is TensorFlow's own, as files record it.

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

// An OpRegistry holds the definitions of ops by name. It is filled once at start-up, and is
// read-only afterwards.
class OpRegistry {
 public:
  // `signature` is like "(values: N * T, rest: list Tin, v: ref T, axis: int32) -> (output: T)".
  // The attributes that it mentions need no declaration.
  OpDef& Define(std::string_view name, std::string_view signature);
  // Returns the definition of an op that has been defined, for the caller to add to.
  OpDef& Amend(std::string_view name) { return ops_.at(std::string(name)); }

  const OpDef* Find(std::string_view name) const;
  const std::map<std::string, OpDef, std::less<>>& ops() const { return ops_; }

 private:
  std::map<std::string, OpDef, std::less<>> ops_;
};

// Returns an attribute of the kind that AttrTypeName calls `type_name`, or of kind kOpaque if there
// is none.
AttrDef AttrDefOfType(std::string attr_name, std::string_view type_name);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_OP_DEF_H_
