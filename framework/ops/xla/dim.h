#ifndef RUNNEL_FRAMEWORK_OPS_XLA_DIM_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_DIM_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "framework/ops/xla/builder.h"
#include "framework/tensor/shape.h"

namespace runnel::xla {

// A Dim is a size or an offset. It is a constant, plus an int64 scalar if the value is known only
// at run time.
class Dim {
 public:
  Dim(int64_t number = 0) : offset_(number) {}  // NOLINT(google-explicit-constructor)
  Dim(Builder& builder, Edge symbol, int64_t offset = 0)
      : builder_(&builder), symbol_(symbol), offset_(offset) {}

  bool is_static() const { return builder_ == nullptr; }
  // Returns the value of a static Dim.
  int64_t number() const { return offset_; }
  bool IsStaticBelow(int64_t limit) const { return is_static() && offset_ < limit; }
  // Returns the value as an int64 scalar.
  Edge ToEdge(Builder& builder) const;

  // Returns whether the two are known to be equal, so `a != b` does not prove that they differ.
  friend bool operator==(const Dim& a, const Dim& b);
  // Records that the two are equal in every valid run. Returns false if they cannot be.
  friend bool Equate(const Dim& a, const Dim& b);

  friend Dim operator+(const Dim& a, const Dim& b);
  friend Dim operator-(const Dim& a, const Dim& b);
  friend Dim operator*(const Dim& a, const Dim& b);
  // Division rounds down. A static divisor must be positive.
  friend Dim operator/(const Dim& a, const Dim& b);
  friend Dim Max(const Dim& a, const Dim& b);
  friend Dim Min(const Dim& a, const Dim& b);

 private:
  static Dim Apply(std::string_view op, const Dim& a, const Dim& b);
  bool HasSymbolOf(const Dim& other) const;

  Builder* builder_ = nullptr;
  Edge symbol_;
  int64_t offset_ = 0;
};

using Dims = std::vector<Dim>;

Dims ToDims(std::span<const int64_t> numbers);
// Returns nothing unless all the sizes are static.
std::optional<Ints> ToInts(const Dims& dims);
Shape ToShape(const Dims& dims);
// Returns the sizes as an int64 vector.
Edge ToEdge(Builder& builder, const Dims& dims);

Dim Product(const Dims& dims);
bool IsEmpty(const Dims& dims);
Dims Pick(const Dims& dims, std::span<const int64_t> axes);

template <typename List>
List Join(List a, const List& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// Returns begin, begin + 1, ..., end - 1.
Ints AxisRange(int64_t begin, int64_t end);
// Returns the axes below `rank` that are not among `axes`.
Ints OtherAxes(int64_t rank, std::span<const int64_t> axes);
// Fails unless `axes` differ from each other and lie in [0, rank). `role` names them in messages.
absl::Status CheckAxes(std::span<const int64_t> axes, int64_t rank, std::string_view role);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_DIM_H_
