#include "compiler/lowering/signature.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "compiler/ir/opcode.h"

namespace runnel::lowering {
namespace {

using ir::Dim;

int64_t NumberAt(const Tensor& tensor, int64_t index) {
  if (kIndexTypes.contains(tensor.dtype())) return tensor.IntAt(index);
  const size_t size = ElementSize(tensor.dtype());
  int64_t bits = 0;
  std::memcpy(&bits, tensor.data<char>() + index * size, size);
  return bits;
}

// A tensor in a GPU's memory counts as having no dtype, so that compiled code only passes it on.
DataType DataTypeOf(const Tensor& tensor) {
  return tensor.host_accessible() ? tensor.dtype() : DataType::kInvalid;
}

// Arguments whose elements are no concern of compiled code may have any shape.
int RankOf(const Tensor& tensor) {
  return ir::kValueTypes.contains(DataTypeOf(tensor)) ? tensor.rank() : 0;
}

int KnownElements(const Tensor& tensor) {
  const bool is_small =
      ir::kValueTypes.contains(DataTypeOf(tensor)) && tensor.size() <= kMostKnownElements;
  return is_small ? static_cast<int>(tensor.size()) : 0;
}

// Returns an argument's number at `index`, from each recent call that has it.
std::vector<int64_t> HistoryOf(size_t argument, int index, const CallShape& now,
                               std::span<const CallShape> recent) {
  std::vector<int64_t> history;
  for (const CallShape& call : recent) {
    const CallShape::Argument& then = call.arguments[argument];
    const bool is_alike = index < then.rank ? then.rank == now.arguments[argument].rank
                                            : then == now.arguments[argument];
    size_t position = index;
    for (size_t i = 0; i < argument; ++i)
      position += call.arguments[i].rank + call.arguments[i].elements;
    if (is_alike) history.push_back(call.numbers[position]);
  }
  return history;
}

bool Matches(const Dim& pattern, int64_t number, std::vector<int64_t>& symbols) {
  if (pattern.is_constant()) return pattern.constant() == number;
  int64_t& symbol = symbols[pattern.terms()[0].symbols[0]];
  if (symbol == 0) symbol = number;
  return number > 0 && symbol == number;
}

}  // namespace

CallShape CallShape::Of(std::span<const Tensor> tensors) {
  CallShape call;
  for (const Tensor& tensor : tensors) {
    const Argument& argument =
        call.arguments.emplace_back(DataTypeOf(tensor), RankOf(tensor), KnownElements(tensor));
    for (int axis = 0; axis < argument.rank; ++axis) call.numbers.push_back(tensor.dim(axis));
    for (int i = 0; i < argument.elements; ++i) call.numbers.push_back(NumberAt(tensor, i));
  }
  return call;
}

Signature Signature::Generalize(std::span<const Tensor> example,
                                std::span<const CallShape> recent) {
  const CallShape now = CallShape::Of(example);
  Signature signature;
  std::map<std::vector<int64_t>, int> symbols;
  const auto pattern_for = [&](std::vector<int64_t> history, int64_t number) -> Dim {
    history.push_back(number);
    if (number < 1 || number > INT32_MAX ||
        std::ranges::count(history, number) == std::ssize(history))
      return number;
    const auto [entry, is_new] = symbols.try_emplace(history, static_cast<int>(symbols.size()));
    if (is_new) {
      signature.examples.push_back(number);
      const int64_t sum = std::accumulate(history.begin(), history.end(), int64_t{0});
      signature.typical.push_back(
          std::clamp<int64_t>(CeilDiv(sum, std::ssize(history)), 1, INT32_MAX));
    }
    return Dim::Symbol(entry->second);
  };
  auto number = now.numbers.begin();
  for (size_t i = 0; i < example.size(); ++i) {
    const auto [dtype, rank, elements] = now.arguments[i];
    Argument& argument = signature.arguments.emplace_back(dtype, ir::Dims());
    for (int j = 0; j < rank + elements; ++j, ++number) {
      const bool may_vary = j < rank || kIndexTypes.contains(dtype);
      (j < rank ? argument.dims : argument.elements)
          .push_back(may_vary ? pattern_for(HistoryOf(i, j, now, recent), *number) : *number);
    }
  }
  return signature;
}

void Signature::Pin(int symbol) {
  for (Argument& argument : arguments) {
    for (ir::Dims* patterns : {&argument.dims, &argument.elements})
      std::ranges::replace(*patterns, Dim::Symbol(symbol), examples[symbol]);
  }
}

Signature Signature::At(std::span<const int64_t> symbols) const {
  Signature moved = *this;
  for (size_t i = 0; i < symbols.size(); ++i) {
    if (symbols[i] > 0) moved.examples[i] = moved.typical[i] = symbols[i];
  }
  return moved;
}

bool Signature::is_fixed() const {
  return std::ranges::all_of(arguments, [](const Argument& argument) {
    return ir::AreConstant(argument.dims) &&
           (!argument.elements_matter || ir::AreConstant(argument.elements));
  });
}

bool Signature::Bind(std::span<const Tensor> tensors, std::vector<int64_t>& symbols) const {
  symbols.assign(examples.size(), 0);
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Tensor& tensor = tensors[i];
    const Argument& argument = arguments[i];
    if (DataTypeOf(tensor) != argument.dtype || RankOf(tensor) != std::ssize(argument.dims))
      return false;
    for (int axis = 0; axis < std::ssize(argument.dims); ++axis) {
      if (!Matches(argument.dims[axis], tensor.dim(axis), symbols)) return false;
    }
    if (!argument.elements_matter) continue;
    if (tensor.size() != std::ssize(argument.elements)) return false;
    for (int64_t j = 0; j < tensor.size(); ++j) {
      if (!Matches(argument.elements[j], NumberAt(tensor, j), symbols)) return false;
    }
  }
  return Admits(symbols);
}

bool Signature::Admits(std::span<const int64_t> symbols) const {
  return std::ranges::all_of(
      guards, [&](const Dim& guard) { return guard.TryEvaluate(symbols).value_or(-1) >= 0; });
}

}  // namespace runnel::lowering
