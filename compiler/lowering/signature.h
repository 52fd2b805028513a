#ifndef RUNNEL_COMPILER_LOWERING_SIGNATURE_H_
#define RUNNEL_COMPILER_LOWERING_SIGNATURE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/dim.h"
#include "framework/tensor/tensor.h"

namespace runnel::lowering {

// An argument with at most this many elements may set shapes.
inline constexpr int64_t kMostKnownElements = 32;

// All that a lowering may learn about one call's arguments: their dtypes and shapes, and the
// elements of the small ones.
struct CallShape {
  struct Argument {
    friend bool operator==(const Argument&, const Argument&) = default;

    DataType dtype;
    int rank;
    int elements;  // This many of the argument's elements are in `numbers`.
  };

  static CallShape Of(std::span<const Tensor> tensors);

  friend bool operator==(const CallShape&, const CallShape&) = default;

  std::vector<Argument> arguments;
  // Each argument in turn gives its dimensions, and then any elements. Floats are stored as bits.
  std::vector<int64_t> numbers;
};

// Describes the calls that one compiled version of a plan is valid for, by their dtypes, their
// symbolic shapes and the guards on the symbols. It is unrelated to a SavedModel's signature.
struct Signature {
  // Makes a signature that covers `example`. Each integer that differs among the `recent` calls
  // becomes a symbol, and integers that have always been equal share one. Sizes of zero and numbers
  // that are not positive stay constants.
  static Signature Generalize(std::span<const Tensor> example, std::span<const CallShape> recent);

  // Makes a symbol the constant that it is in the example.
  void Pin(int symbol);
  // Returns this signature with `symbols` as its example and its typical call. An entry of 0, which
  // marks a symbol that Bind did not need, keeps its old value.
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
    ir::Dims elements = {};  // A large argument has no elements here.
    bool elements_matter = false;
  };

  std::vector<Argument> arguments;
  std::vector<int64_t> examples;  // `examples` and `typical` have a value for each symbol.
  std::vector<int64_t> typical;
  ir::Dims guards;  // A call is covered only if none of these is negative.
};

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_SIGNATURE_H_
