#ifndef RUNNEL_COMPILER_IR_DIM_H_
#define RUNNEL_COMPILER_IR_DIM_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runnel::ir {

// A size, stride or offset that may vary between calls. It is a polynomial in *symbols*, which are
// integers of at least 1 that each call binds, such as a batch size or a sequence's length.
class Dim {
 public:
  Dim(int64_t constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  static Dim Symbol(int index);

  bool is_constant() const { return terms_.empty(); }
  // Returns the term that has no symbols.
  int64_t constant() const { return constant_; }
  // Returns the value for these symbols, or nothing if the arithmetic overflows.
  std::optional<int64_t> TryEvaluate(std::span<const int64_t> symbols) const;
  // Returns the value for these symbols, and saturates on overflow.
  int64_t Evaluate(std::span<const int64_t> symbols) const;
  // These predicates are true only if the property can be proved for all values of the symbols.
  bool IsNeverNegative() const;
  bool IsMultipleOf(int64_t factor) const;
  // Returns text such as "2*s0*s1-3".
  std::string ToString() const;

  struct Term {
    friend bool operator==(const Term&, const Term&) = default;

    std::vector<int> symbols;  // The factors are sorted, and there is at least one.
    int64_t coefficient;
  };
  std::span<const Term> terms() const { return terms_; }

  friend Dim operator+(const Dim& a, const Dim& b);
  friend Dim operator*(const Dim& a, const Dim& b);
  friend Dim operator-(const Dim& a) { return a * -1; }
  friend Dim operator-(const Dim& a, const Dim& b) { return a + -b; }
  Dim& operator+=(const Dim& other) { return *this = *this + other; }
  Dim& operator*=(const Dim& other) { return *this = *this * other; }
  friend bool operator==(const Dim&, const Dim&) = default;

  // Long division by a divisor whose value is positive, although its coefficients may not be, as in
  // 100-s0. The remainder `a - Quotient(a, b) * b` is as small as the forms of the two allow, and
  // not negative where that can be arranged.
  friend Dim Quotient(const Dim& a, const Dim& b);

 private:
  void Add(const std::vector<int>& symbols, int64_t coefficient);

  int64_t constant_;
  std::vector<Term> terms_;  // The terms of the highest degree come first.
};

using Dims = std::vector<Dim>;

Dim Product(std::span<const Dim> dims);
// Returns a / b if the division leaves no remainder.
std::optional<Dim> ExactQuotient(const Dim& a, const Dim& b);
inline bool IsAtMost(const Dim& a, const Dim& b) { return (b - a).IsNeverNegative(); }
bool AreConstant(std::span<const Dim> dims);
// Returns text such as "[s0,4]".
std::string ToString(std::span<const Dim> dims);

// Part returns `dims[begin:end]`, and Join concatenates two lists.
Dims Part(std::span<const Dim> dims, size_t begin, size_t end = std::dynamic_extent);
Dims Join(Dims a, std::span<const Dim> b);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_IR_DIM_H_
