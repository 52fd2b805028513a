#include "compiler/ir/dim.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace runnel::ir {
namespace {

bool Precedes(const std::vector<int>& a, const std::vector<int>& b) {
  return a.size() != b.size() ? a.size() > b.size() : a < b;
}

}  // namespace

Dim Dim::Symbol(int index) {
  Dim dim;
  dim.terms_.push_back({{index}, 1});
  return dim;
}

void Dim::Add(const std::vector<int>& symbols, int64_t coefficient) {
  if (coefficient == 0) return;
  if (symbols.empty()) {
    constant_ += coefficient;
    return;
  }
  const auto at = std::ranges::lower_bound(terms_, symbols, Precedes, &Term::symbols);
  if (at == terms_.end() || at->symbols != symbols) {
    terms_.insert(at, {symbols, coefficient});
  } else if ((at->coefficient += coefficient) == 0) {
    terms_.erase(at);
  }
}

Dim operator+(const Dim& a, const Dim& b) {
  Dim sum = a;
  sum.constant_ += b.constant_;
  for (const Dim::Term& term : b.terms_) sum.Add(term.symbols, term.coefficient);
  return sum;
}

Dim operator*(const Dim& a, const Dim& b) {
  Dim product = a.constant_ * b.constant_;
  for (const Dim::Term& y : b.terms_) product.Add(y.symbols, y.coefficient * a.constant_);
  for (const Dim::Term& x : a.terms_) {
    product.Add(x.symbols, x.coefficient * b.constant_);
    for (const Dim::Term& y : b.terms_) {
      std::vector<int> symbols;
      std::ranges::merge(x.symbols, y.symbols, std::back_inserter(symbols));
      product.Add(symbols, x.coefficient * y.coefficient);
    }
  }
  return product;
}

Dim Quotient(const Dim& a, const Dim& b) {
  const Dim::Term lead = b.is_constant() ? Dim::Term{{}, b.constant_} : b.terms_.front();
  if (b.is_constant() && b.constant_ <= 0) return 0;
  Dim quotient = b.is_constant() ? a.constant_ / b.constant_ : 0, rest = a;
  // Cancelling a term changes only the terms after it, so one pass is enough.
  for (size_t i = 0; i < rest.terms_.size();) {
    const Dim::Term& term = rest.terms_[i];
    if (!std::ranges::includes(term.symbols, lead.symbols) ||
        term.coefficient / lead.coefficient == 0) {
      ++i;
      continue;
    }
    std::vector<int> symbols;
    std::ranges::set_difference(term.symbols, lead.symbols, std::back_inserter(symbols));
    Dim step;
    step.Add(symbols, term.coefficient / lead.coefficient);
    quotient += step;
    rest = rest - step * b;
  }
  return IsAtMost(a - quotient * b, -1) ? quotient - 1 : quotient;
}

std::optional<int64_t> Dim::TryEvaluate(std::span<const int64_t> symbols) const {
  int64_t sum = constant_;
  for (const Term& term : terms_) {
    int64_t product = term.coefficient;
    for (const int symbol : term.symbols) {
      if (__builtin_mul_overflow(product, symbols[symbol], &product)) return std::nullopt;
    }
    if (__builtin_add_overflow(sum, product, &sum)) return std::nullopt;
  }
  return sum;
}

int64_t Dim::Evaluate(std::span<const int64_t> symbols) const {
  return TryEvaluate(symbols).value_or(std::numeric_limits<int64_t>::max());
}

bool Dim::IsNeverNegative() const {
  // Substitute s + 1 for each symbol s, so that the new symbols are at least 0. The polynomial is
  // then never negative if none of its coefficients is.
  Dim shifted = constant_;
  for (const Term& term : terms_) {
    Dim product = term.coefficient;
    for (const int symbol : term.symbols) product *= Symbol(symbol) + 1;
    shifted += product;
  }
  return shifted.constant_ >= 0 &&
         std::ranges::all_of(shifted.terms_, [](const Term& t) { return t.coefficient > 0; });
}

bool Dim::IsMultipleOf(int64_t factor) const {
  return constant_ % factor == 0 &&
         std::ranges::all_of(terms_, [&](const Term& t) { return t.coefficient % factor == 0; });
}

std::string Dim::ToString() const {
  std::string text;
  for (const Term& term : terms_) {
    text += term.coefficient < 0 ? "-" : text.empty() ? "" : "+";
    if (std::abs(term.coefficient) != 1) absl::StrAppend(&text, std::abs(term.coefficient), "*");
    absl::StrAppend(&text, "s", absl::StrJoin(term.symbols, "*s"));
  }
  if (constant_ != 0 || text.empty())
    absl::StrAppend(&text, constant_ > 0 && !text.empty() ? "+" : "", constant_);
  return text;
}

Dim Product(std::span<const Dim> dims) {
  Dim product = 1;
  for (const Dim& dim : dims) product *= dim;
  return product;
}

std::optional<Dim> ExactQuotient(const Dim& a, const Dim& b) {
  Dim quotient = Quotient(a, b);
  if (b == 0 || quotient * b != a) return std::nullopt;
  return quotient;
}

bool AreConstant(std::span<const Dim> dims) { return std::ranges::all_of(dims, &Dim::is_constant); }

std::string ToString(std::span<const Dim> dims) {
  const auto append = [](std::string* out, const Dim& dim) { *out += dim.ToString(); };
  return absl::StrCat("[", absl::StrJoin(dims, ",", append), "]");
}

Dims Part(std::span<const Dim> dims, size_t begin, size_t end) {
  const std::span<const Dim> part = dims.first(std::min(end, dims.size())).subspan(begin);
  return {part.begin(), part.end()};
}

Dims Join(Dims a, std::span<const Dim> b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace runnel::ir
