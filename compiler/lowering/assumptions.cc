#include "compiler/lowering/assumptions.h"

#include <algorithm>
#include <utility>

namespace runnel::lowering {

using ir::Dim;
using ir::Dims;

Shape Assumptions::Example(const Dims& dims) const {
  Shape shape;
  for (const Dim& dim : dims) shape.Append(Example(dim));
  return shape;
}

bool Assumptions::AtMost(const Dim& a, const Dim& b) {
  const bool holds = Example(a) <= Example(b);
  if (a.is_constant() && b.is_constant()) return holds;
  Dim guard = holds ? b - a : a - b - 1;
  if (!guard.IsNeverNegative() && std::ranges::count(guards_, guard) == 0)
    guards_.push_back(std::move(guard));
  return holds;
}

bool Assumptions::Equal(const Dim& a, const Dim& b) {
  if (Example(a) == Example(b) && (a.is_constant() || b.is_constant())) return Pin(a) == Pin(b);
  return AtMost(a, b) && AtMost(b, a);
}

bool Assumptions::Equal(const Dims& a, const Dims& b) {
  return std::ranges::equal(a, b, [&](const Dim& x, const Dim& y) { return Equal(x, y); });
}

Dim Assumptions::Clamp(const Dim& x, const Dim& low, const Dim& high) {
  return !AtMost(low, x) ? low : AtMost(x, high) ? x : high;
}

Dim Assumptions::Quotient(const Dim& a, const Dim& b) {
  if (const std::optional<Dim> exact = ir::ExactQuotient(a, b)) return *exact;
  return Pin(a) / Pin(b);
}

int64_t Assumptions::Pin(const Dim& dim) {
  for (const Dim::Term& term : dim.terms())
    pinned_.insert(term.symbols.begin(), term.symbols.end());
  return Example(dim);
}

}  // namespace runnel::lowering
