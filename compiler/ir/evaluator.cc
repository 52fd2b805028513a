#include "compiler/ir/evaluator.h"

#include <array>
#include <unordered_map>
#include <utility>

#include "compiler/ir/elements.h"
#include "framework/base/errors.h"
#include "framework/tensor/narrow_float.h"
#include "framework/weights/weight.h"

namespace runnel::ir {
namespace {

using Tensors = std::vector<Tensor>;
using Symbols = std::span<const int64_t>;

Element At(const Tensor& tensor, int64_t index) {
  return {&tensor, tensor.rank() == 0 ? 0 : index};
}

// Computes the position that an iota, view or update gives each element of an array of `shape`.
class Positions {
 public:
  Positions(const Instruction& instruction, const Shape& shape, std::span<const Tensor> operands,
            Symbols symbols)
      : shape_(shape),
        indices_(operands.last(instruction.scales.size())),
        offset_(instruction.layout.offset.Evaluate(symbols)) {
    for (const Dim& stride : instruction.layout.strides)
      strides_.push_back(stride.Evaluate(symbols));
    for (const Dim& scale : instruction.scales) scales_.push_back(scale.Evaluate(symbols));
  }

  int64_t operator[](int64_t element) const {
    int64_t position = offset_;
    for (size_t i = 0; i < indices_.size(); ++i)
      position += scales_[i] * indices_[i].IntAt(At(indices_[i], element).index);
    for (int axis = shape_.rank(); axis-- > 0; element /= shape_.dim(axis))
      position += strides_[axis] * (element % shape_.dim(axis));
    return position;
  }

  absl::Status CheckBelow(int64_t limit) const {
    for (int64_t i = 0; i < shape_.num_elements(); ++i) {
      if ((*this)[i] < 0 || (*this)[i] >= limit)
        return Internal("position %d is outside an array of %d", (*this)[i], limit);
    }
    return absl::OkStatus();
  }

 private:
  const Shape& shape_;
  std::span<const Tensor> indices_;
  int64_t offset_;
  Ints strides_, scales_;
};

void Combine(Opcode combiner, const Element& term, Tensor& total, int64_t index) {
  ApplyToElements(combiner, std::array{Element{&total, index}, term}, total, index);
}

void Multiply(const Tensor& a, const Tensor& b, Tensor& product) {
  const int64_t m = a.dim(a.rank() - 2), k = a.shape().back(), n = b.shape().back();
  const auto widen = [&](const Tensor& factor) {
    if (factor.dtype() == product.dtype()) return factor;
    Tensor wide = Tensor::Allocate(product.dtype(), factor.shape()).value();
    WidenToFloat(factor.dtype(), factor.data<uint16_t>(), wide.data<float>(), wide.size());
    return wide;
  };
  const Tensor left = widen(a), right = widen(b);
  VisitType<float, double, int32_t, int64_t>(product.dtype(), [&]<typename T>() {
    for (int64_t i = 0; i < product.size(); ++i) {
      const T *row = left.data<T>() + i / n * k,
              *column = right.data<T>() + i / n / m * k * n + i % n;
      T sum = 0;
      for (int64_t j = 0; j < k; ++j) sum += row[j] * column[j * n];
      product.data<T>()[i] = sum;
    }
  });
}

class Evaluator {
 public:
  Evaluator(Symbols symbols, Library* library) : symbols_(symbols), library_(library) {}

  absl::StatusOr<Tensors> Run(const Block& block, std::span<const Tensor> arguments) {
    for (size_t i = 0; i < arguments.size(); ++i) values_[block.parameters[i].get()] = arguments[i];
    for (const auto& instruction : block.instructions) {
      ASSIGN_OR_RETURN(Tensors results, Run(*instruction, Fetch(instruction->operands)));
      for (size_t i = 0; i < results.size(); ++i)
        values_[instruction->results[i].get()] = std::move(results[i]);
    }
    return Fetch(block.yields);
  }

 private:
  Tensors Fetch(const Values& values) const {
    Tensors tensors;
    for (const Value* value : values) tensors.push_back(values_.at(value));
    return tensors;
  }

  absl::StatusOr<Tensors> Run(const Instruction& instruction, Tensors operands) {
    const auto& blocks = instruction.blocks;
    switch (instruction.opcode) {
      case Opcode::kWhile:
        for (;;) {
          ASSIGN_OR_RETURN(const Tensors goes_on, Run(*blocks[0], operands));
          if (!goes_on[0].scalar<bool>()) return operands;
          ASSIGN_OR_RETURN(operands, Run(*blocks[1], operands));
        }
      case Opcode::kConditional: {
        const auto branch = static_cast<size_t>(operands[0].IntAt(0));
        return Run(*blocks[std::min(branch, blocks.size() - 1)], {});
      }
      case Opcode::kCheck:
        if (operands[0].scalar<bool>()) return Tensors();
        return absl::InvalidArgumentError(instruction.text);
      case Opcode::kLibraryCall:
        return CallLibrary(instruction, operands);
      default:
        ASSIGN_OR_RETURN(Tensor result, EvaluateInstruction(instruction, operands, symbols_));
        return Tensors{std::move(result)};
    }
  }

  absl::StatusOr<Tensors> CallLibrary(const Instruction& call, Tensors& operands) const {
    if (library_ == nullptr) return FailedPrecondition("there is no library for '%s'", call.text);
    Tensors results;
    for (const auto& result : call.results) {
      ASSIGN_OR_RETURN(results.emplace_back(),
                       Tensor::Allocate(result->type.dtype, result->type.ShapeAt(symbols_)));
    }
    RETURN_IF_ERROR(library_->Call(call.callee, operands, results));
    return results;
  }

  Symbols symbols_;
  Library* library_;
  std::unordered_map<const Value*, Tensor> values_;
};

}  // namespace

absl::StatusOr<Tensor> EvaluateInstruction(const Instruction& instruction,
                                           std::span<const Tensor> operands, Symbols symbols) {
  if (instruction.opcode == Opcode::kConstant) {
    if (instruction.literal.has_value()) return instruction.literal;
    ASSIGN_OR_RETURN(const Tensor elements, instruction.weight->Unpack());
    return elements.View(instruction.type().ShapeAt({}));
  }
  const Type& type = instruction.type();
  ASSIGN_OR_RETURN(Tensor result, Tensor::Allocate(type.dtype, type.ShapeAt(symbols)));
  Clear(result);
  const int64_t size = result.size();
  switch (instruction.opcode) {
    case Opcode::kUndefined:
      break;
    case Opcode::kIota: {
      const Positions positions(instruction, result.shape(), operands, symbols);
      for (int64_t i = 0; i < size; ++i)
        CopyElements(ScalarOf(type.dtype, positions[i]), 0, result, i, 1);
      break;
    }
    case Opcode::kView: {
      const Positions positions(instruction, result.shape(), operands, symbols);
      RETURN_IF_ERROR(positions.CheckBelow(operands[0].size()));
      for (int64_t i = 0; i < size; ++i) CopyElements(operands[0], positions[i], result, i, 1);
      break;
    }
    case Opcode::kUpdate: {
      const Tensor& updates = operands[1];
      const Positions positions(instruction, updates.shape(), operands, symbols);
      RETURN_IF_ERROR(positions.CheckBelow(size));
      CopyElements(operands[0], 0, result, 0, size);
      for (int64_t i = 0; i < updates.size(); ++i) {
        instruction.combiner.has_value()
            ? Combine(*instruction.combiner, {&updates, i}, result, positions[i])
            : CopyElements(updates, i, result, positions[i], 1);
      }
      break;
    }
    case Opcode::kReduce:
      FillElements(IdentityOf(*instruction.combiner, type.dtype), result, 0, size);
      for (int64_t i = 0; i < operands[0].size(); ++i)
        Combine(*instruction.combiner, {&operands[0], i}, result, i / (operands[0].size() / size));
      break;
    case Opcode::kDot:
      Multiply(operands[0], operands[1], result);
      break;
    default:
      for (int64_t i = 0; i < size; ++i) {
        std::array<Element, 3> elements;
        for (size_t j = 0; j < operands.size(); ++j) elements[j] = At(operands[j], i);
        ApplyToElements(instruction.opcode, std::span(elements).first(operands.size()), result, i);
      }
  }
  return result;
}

absl::StatusOr<Tensors> Evaluate(const Module& module, Symbols symbols,
                                 std::span<const Tensor> arguments, Library* library) {
  return Evaluator(symbols, library).Run(module.body, arguments);
}

}  // namespace runnel::ir
