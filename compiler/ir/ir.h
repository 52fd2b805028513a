#ifndef RUNNEL_COMPILER_IR_IR_H_
#define RUNNEL_COMPILER_IR_IR_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "compiler/ir/dim.h"
#include "compiler/ir/layout.h"
#include "compiler/ir/opcode.h"
#include "framework/tensor/tensor.h"

namespace runnel {
class Weight;
}  // namespace runnel

// The compiler's intermediate representation: instructions on immutable arrays, in SSA form, with
// nested blocks for loops and branches. docs/compiler.md defines each opcode and the text form.
namespace runnel::ir {

struct Block;
struct Instruction;

struct Type {
  size_t rank() const { return dims.size(); }
  Dim size() const { return Product(dims); }
  Shape ShapeAt(std::span<const int64_t> symbols) const;
  // Returns text such as "f32[s0,4]".
  std::string ToString() const;
  friend bool operator==(const Type&, const Type&) = default;

  DataType dtype = DataType::kInvalid;
  Dims dims = {};
};

Type TypeOf(const Tensor& tensor);
// Returns "f32", "i64", "bool" and so on, for one of kValueTypes.
std::string ShortName(DataType dtype);

// An immutable array: a block's parameter, or an instruction's result.
struct Value {
  // Returns the instruction that makes the value if it has this opcode, and otherwise null.
  const Instruction* MadeBy(Opcode opcode) const;
  // Returns the elements of a constant, or null if the value is no constant or its elements are
  // held only in a packed or narrow form.
  const Tensor* literal() const;
  // Returns the Weight of a large constant, and null for any other value.
  const Weight* weight() const;

  Type type;
  Instruction* source = nullptr;
};

using Values = std::vector<Value*>;

// What an instruction has besides operands and blocks. Each member names the opcodes that use it.
struct Attributes {
  // A constant has its elements, or the weight that holds them in some form, or both.
  Tensor literal = {};
  std::shared_ptr<Weight> weight = nullptr;
  Layout layout = {};                   // iota, view, update
  Dims scales = {};                     // view, update: the stride of each index operand
  std::optional<Opcode> combiner = {};  // reduce, and optionally update
  int callee = 0;                       // library_call
  // A check has its message here, and a library call or a loop the name that people know it by.
  std::string text = {};
};

struct Instruction : Attributes {
  Value* result() const { return results[0].get(); }
  const Type& type() const { return result()->type; }
  // Returns the indices of a view or update, which are its last operands.
  std::span<Value* const> indices() const { return std::span(operands).last(scales.size()); }
  Value* AddResult(Type result_type);

  Opcode opcode = Opcode::kUndefined;
  Values operands;
  std::vector<std::unique_ptr<Value>> results;
  std::vector<std::unique_ptr<Block>> blocks;  // A loop's condition and body, or the branches.
};

// Instructions run in order, and may use any value that an enclosing block has already made.
struct Block {
  Value* AddParameter(Type type);

  std::vector<std::unique_ptr<Value>> parameters;
  std::vector<std::unique_ptr<Instruction>> instructions;
  Values yields;
};

struct Module {
  // Each symbol has a typical value here, which guides choices that affect only speed.
  std::vector<int64_t> symbols;
  Block body;
};

Values Pointers(const std::vector<std::unique_ptr<Value>>& values);

// Visits the instructions of `block` in order, each before those that are nested in it.
void ForEachInstruction(const Block& block, absl::FunctionRef<void(Instruction&)> visit);

// Whether the instruction matters even if nothing uses its results: it may fail, or never end.
bool HasEffects(const Instruction& instruction);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_IR_H_
