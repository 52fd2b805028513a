#include "compiler/ir/builder.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/elements.h"
#include "framework/ops/precision.h"

namespace runnel::ir {
namespace {

void AddIndices(std::span<const Index> indices, Values& operands, Attributes& attributes) {
  for (const Index& index : indices) {
    operands.push_back(index.value);
    attributes.scales.push_back(index.scale);
  }
}

// An axis of size 1 has no stride, so that equal accesses look equal.
Layout Normalized(const Dims& dims, Layout layout) {
  for (size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == 1) layout.strides[i] = 0;
  }
  return layout;
}

}  // namespace

DataType DtypeOfSums(DataType factors) {
  return kNarrowFloatTypes.contains(factors) ? DataType::kFloat32 : factors;
}

Value* Builder::Constant(Tensor literal) {
  const Type type = TypeOf(literal);
  return Add(Opcode::kConstant, {}, {type}, {.literal = std::move(literal)}).result();
}

Value* Builder::Scalar(DataType dtype, double value) { return Constant(ScalarOf(dtype, value)); }

Value* Builder::Integer(DataType dtype, const Dim& value) {
  return value.is_constant() ? Constant(ScalarOf(dtype, value.constant()))
                             : Iota({dtype}, {value, {}});
}

Value* Builder::Undefined(Type type) {
  return Add(Opcode::kUndefined, {}, {std::move(type)}).result();
}

Value* Builder::Iota(Type type, Layout layout) {
  return Add(Opcode::kIota, {}, {type}, {.layout = Normalized(type.dims, std::move(layout))})
      .result();
}

Value* Builder::Apply(Opcode opcode, Values operands) {
  Type type = {IsComparison(opcode) ? DataType::kBool : operands.back()->type.dtype};
  for (const Value* operand : operands) {
    if (operand->type.rank() > 0) type.dims = operand->type.dims;
  }
  return Add(opcode, std::move(operands), {type}).result();
}

Value* Builder::Convert(Value* x, DataType dtype) {
  const DataType from = x->type.dtype;
  if (from == dtype) return x;
  if ((kNarrowFloatTypes.contains(from) || kNarrowFloatTypes.contains(dtype)) &&
      dtype != DataType::kFloat32)
    x = Convert(x, DataType::kFloat32);
  return Add(Opcode::kConvert, {x}, {{dtype, x->type.dims}}).result();
}

Value* Builder::View(Value* x, Dims dims, Layout layout, std::span<const Index> indices) {
  if (indices.empty() && dims == x->type.dims && layout.offset == 0 && layout.IsDense(dims))
    return x;
  Values operands = {x};
  Attributes attributes = {.layout = Normalized(dims, std::move(layout))};
  AddIndices(indices, operands, attributes);
  return Add(Opcode::kView, operands, {{x->type.dtype, std::move(dims)}}, std::move(attributes))
      .result();
}

Value* Builder::Reshape(Value* x, Dims dims) { return View(x, dims, Layout::Dense(dims)); }

Value* Builder::Splat(Value* scalar, Dims dims) {
  return View(scalar, dims, Layout::Splat(dims.size()));
}

Value* Builder::Update(Value* x, Value* y, Layout layout, std::span<const Index> indices,
                       std::optional<Opcode> combiner) {
  Values operands = {x, y};
  Attributes attributes = {.layout = Normalized(y->type.dims, std::move(layout)),
                           .combiner = combiner};
  AddIndices(indices, operands, attributes);
  return Add(Opcode::kUpdate, operands, {x->type}, std::move(attributes)).result();
}

Value* Builder::Reduce(Opcode combiner, Value* x, size_t axes) {
  const Type type = {x->type.dtype, Part(x->type.dims, 0, x->type.rank() - axes)};
  return Add(Opcode::kReduce, {x}, {type}, {.combiner = combiner}).result();
}

Value* Builder::Dot(Value* a, Value* b) {
  Type type = a->type;
  type.dtype = DtypeOfSums(type.dtype);
  type.dims.back() = b->type.dims.back();
  return Add(Opcode::kDot, {a, b}, {type}).result();
}

void Builder::Check(Value* condition, std::string message) {
  Add(Opcode::kCheck, {condition}, {}, {.text = std::move(message)});
}

Instruction& Builder::Add(Opcode opcode, Values operands, const std::vector<Type>& results,
                          Attributes attributes) {
  auto instruction = std::make_unique<Instruction>();
  static_cast<Attributes&>(*instruction) = std::move(attributes);
  instruction->opcode = opcode;
  instruction->operands = std::move(operands);
  for (const Type& type : results) instruction->AddResult(type);
  return *block_->instructions.emplace_back(std::move(instruction));
}

void Builder::Append(std::unique_ptr<Instruction> instruction) {
  block_->instructions.push_back(std::move(instruction));
}

void Builder::Within(Block& block, absl::FunctionRef<void()> fill) {
  Block* const outer = std::exchange(block_, &block);
  fill();
  block_ = outer;
}

}  // namespace runnel::ir
