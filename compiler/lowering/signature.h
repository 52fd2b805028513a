#ifndef RUNNEL_COMPILER_LOWERING_SIGNATURE_H_
#define RUNNEL_COMPILER_LOWERING_SIGNATURE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/dim.h"
#include "framework/tensor.h"

namespace runnel::lowering {

// An argument with at most this many elements may set shapes.
inline constexpr int64_t kMostKnownElements = 32;

// All that a lowering may learn about the arguments of a call.
struct CallShape {
  struct Argument {
    friend bool operator==(const Argument&, const Argument&) = default;

    DataType dtype;
    int rank;
    int elements;  // How many are among the numbers.
  };

  static CallShape Of(std::span<const Tensor> tensors);

  friend bool operator==(const CallShape&, const CallShape&) = default;

  std::vector<Argument> arguments;
  // For each argument, its dimensions and then any elements; those of floats as their bits.
  std::vector<int64_t> numbers;
};

// The calls that one lowering is good for.
struct Signature {
  // Gives a symbol to each integer that differs among `recent` calls, and one to all that have
  // always been equal. Sizes of zero and numbers that are not positive stay constants.
  static Signature Generalize(std::span<const Tensor> example, std::span<const CallShape> recent);

  // Makes a symbol the constant that it is in the example.
  void Pin(int symbol);
  // The signature with these symbols as its example and its typical call. A symbol of 0, which is
  // one that Bind has not needed, keeps its value.
  Signature At(std::span<const int64_t> symbols) const;
  // Whether the guards hold for these symbols.
  bool Admits(std::span<const int64_t> symbols) const;
  // Whether the signature covers a call, and if so with what `symbols`.
  bool Bind(std::span<const Tensor> tensors, std::vector<int64_t>& symbols) const;

  // Whether all the calls that it covers have the same shapes.
  bool is_fixed() const;

  struct Argument {
    DataType dtype;
    ir::Dims dims;
    ir::Dims elements = {};  // Empty for a large argument.
    bool elements_matter = false;
  };

  std::vector<Argument> arguments;
  std::vector<int64_t> examples;  // By symbol, as is the next.
  std::vector<int64_t> typical;
  ir::Dims guards;  // None may be negative.
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_SIGNATURE_H_
