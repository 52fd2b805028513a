#include "framework/graph/attr.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/tensor/tensor_text.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

template <typename T>
const T& FirstOrDefault(std::span<const T> values) {
  static const T* const fallback = new T();
  return values.empty() ? *fallback : values.front();
}

bool SameBits(float a, float b) { return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b); }

bool SameLiteral(const Literal& a, const Literal& b) {
  if (a.weight != nullptr || b.weight != nullptr) {
    return a.weight != nullptr && b.weight != nullptr && a.shape == b.shape &&
           a.weight->Equals(*b.weight);
  }
  const Tensor &x = a.values, &y = b.values;
  if (a.shape != b.shape || x.dtype() != y.dtype() || x.size() != y.size()) return false;
  if (x.data() == y.data()) return true;
  if (x.dtype() == DataType::kString)
    return std::ranges::equal(x.flat<std::string>(), y.flat<std::string>());
  return std::memcmp(x.data(), y.data(), x.byte_size()) == 0;
}

template <typename T, typename Format>
std::string Join(std::span<const T> values, Format format) {
  return absl::StrJoin(
      values, ",", [&](std::string* out, const T& value) { absl::StrAppend(out, format(value)); });
}

std::string FormatElements(const AttrValue& value) {
  const bool list = value.is_list();
  const auto plain = [](const auto& element) { return absl::StrCat(element); };
  switch (value.kind()) {
    case AttrKind::kEmptyList:
      return "";
    case AttrKind::kInt:
      return list ? Join(value.integers(), plain) : plain(value.integer());
    case AttrKind::kFloat:
      return list ? Join(value.reals(), plain) : plain(value.real());
    case AttrKind::kBool:
      return list ? Join(value.integers(), plain) : value.boolean() ? "true" : "false";
    case AttrKind::kType:
      return list ? Join(value.types(), plain) : plain(value.type());
    case AttrKind::kShape:
      return Join(value.shapes(), plain);
    case AttrKind::kString:
      return Join(value.strings(), [](const std::string& text) {
        return absl::StrCat("\"", absl::CEscape(text), "\"");
      });
    case AttrKind::kTensor:
      return Join(value.literals(), [](const Literal& literal) {
        return absl::StrCat(
            literal.values.dtype(), literal.shape, "{",
            literal.weight != nullptr ? "..." : SummarizeElements(literal.values, 8), "}");
      });
    case AttrKind::kFunction:
      return Join(value.functions(), [](const FunctionRef& function) {
        return function.attrs.empty()
                   ? function.name
                   : absl::StrCat(function.name, "{", function.attrs.ToString(), "}");
      });
    case AttrKind::kPlaceholder:
      return absl::StrCat("$", value.text());
    case AttrKind::kOpaque:
      return "<opaque>";
  }
  return "";
}

}  // namespace

Literal Literal::Of(const Tensor& tensor) {
  if (Weight::Suits(tensor)) return Of(tensor.shape(), std::make_shared<Weight>(tensor));
  return {tensor.shape(), tensor};
}

Literal Literal::Of(const Shape& shape, std::shared_ptr<Weight> weight) {
  const DataType dtype = weight->dtype();
  return {shape, Tensor::Borrow(dtype, {0}, ""), std::move(weight)};
}

absl::StatusOr<Tensor> Literal::Expand() const {
  if (weight != nullptr) {
    ASSIGN_OR_RETURN(const Tensor elements, weight->Unpack());
    return elements.View(shape);
  }
  const int64_t given = values.size();
  if (given == shape.num_elements()) return values.View(shape);
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(values.dtype(), shape));
  if (given == 0) {
    Clear(tensor);
  } else {
    CopyElements(values, 0, tensor, 0, given);
    FillElements(values.View({}, given - 1), tensor, given, tensor.size() - given);
  }
  return tensor;
}

template <typename T>
AttrValue::AttrValue(AttrKind kind, bool is_list, std::vector<T> values) {
  if (values.empty()) return;
  kind_ = kind;
  is_list_ = is_list;
  values_ = std::make_shared<const std::vector<T>>(std::move(values));
}

AttrValue::AttrValue(std::string value)
    : AttrValue(AttrKind::kString, false, std::vector{std::move(value)}) {}
AttrValue::AttrValue(const char* value) : AttrValue(std::string(value)) {}
AttrValue::AttrValue(Shape value)
    : AttrValue(AttrKind::kShape, false, std::vector{std::move(value)}) {}
AttrValue::AttrValue(Literal value)
    : AttrValue(AttrKind::kTensor, false, std::vector{std::move(value)}) {}
AttrValue::AttrValue(FunctionRef value)
    : AttrValue(AttrKind::kFunction, false, std::vector{std::move(value)}) {}
AttrValue::AttrValue(std::vector<int64_t> values)
    : AttrValue(AttrKind::kInt, true, std::move(values)) {}
AttrValue::AttrValue(std::vector<float> values)
    : AttrValue(AttrKind::kFloat, true, std::move(values)) {}
AttrValue::AttrValue(const std::vector<bool>& values)
    : AttrValue(AttrKind::kBool, true, std::vector<int64_t>(values.begin(), values.end())) {}
AttrValue::AttrValue(std::vector<DataType> values)
    : AttrValue(AttrKind::kType, true, std::move(values)) {}
AttrValue::AttrValue(std::vector<std::string> values)
    : AttrValue(AttrKind::kString, true, std::move(values)) {}
AttrValue::AttrValue(std::vector<Shape> values)
    : AttrValue(AttrKind::kShape, true, std::move(values)) {}
AttrValue::AttrValue(std::vector<Literal> values)
    : AttrValue(AttrKind::kTensor, true, std::move(values)) {}
AttrValue::AttrValue(std::vector<FunctionRef> values)
    : AttrValue(AttrKind::kFunction, true, std::move(values)) {}

AttrValue AttrValue::Placeholder(std::string name) {
  return {AttrKind::kPlaceholder, false, std::vector{std::move(name)}};
}

AttrValue AttrValue::Opaque(std::string serialized, const absl::Status& reason) {
  AttrValue value(AttrKind::kOpaque, false,
                  std::vector{std::move(serialized), std::string(reason.message())});
  value.integer_ = reason.raw_code();
  return value;
}

absl::Status AttrValue::why_opaque() const {
  return kind_ == AttrKind::kOpaque
             ? absl::Status(static_cast<absl::StatusCode>(integer_), strings()[1])
             : absl::OkStatus();
}

template <typename T>
std::span<const T> AttrValue::Values(bool is_of_type) const {
  if (!is_of_type || values_ == nullptr) return {};
  return *static_cast<const std::vector<T>*>(values_.get());
}

std::span<const int64_t> AttrValue::integers() const {
  return Values<int64_t>(kind_ == AttrKind::kInt || kind_ == AttrKind::kBool);
}
std::span<const float> AttrValue::reals() const { return Values<float>(kind_ == AttrKind::kFloat); }
std::span<const DataType> AttrValue::types() const {
  return Values<DataType>(kind_ == AttrKind::kType);
}
std::span<const std::string> AttrValue::strings() const {
  return Values<std::string>(kind_ == AttrKind::kString || kind_ == AttrKind::kPlaceholder ||
                             kind_ == AttrKind::kOpaque);
}
std::span<const Shape> AttrValue::shapes() const {
  return Values<Shape>(kind_ == AttrKind::kShape);
}
std::span<const Literal> AttrValue::literals() const {
  return Values<Literal>(kind_ == AttrKind::kTensor);
}
std::span<const FunctionRef> AttrValue::functions() const {
  return Values<FunctionRef>(kind_ == AttrKind::kFunction);
}

const std::string& AttrValue::text() const { return FirstOrDefault(strings()); }
const Shape& AttrValue::shape() const { return FirstOrDefault(shapes()); }
const Literal& AttrValue::literal() const { return FirstOrDefault(literals()); }
const FunctionRef& AttrValue::function() const { return FirstOrDefault(functions()); }

std::string AttrValue::ToString() const {
  return is_list_ ? absl::StrCat("[", FormatElements(*this), "]") : FormatElements(*this);
}

bool operator==(const AttrValue& a, const AttrValue& b) {
  using std::ranges::equal;
  return a.kind_ == b.kind_ && a.is_list_ == b.is_list_ && a.integer_ == b.integer_ &&
         SameBits(a.real_, b.real_) &&
         (a.values_ == b.values_ ||
          (equal(a.integers(), b.integers()) && equal(a.reals(), b.reals(), SameBits) &&
           equal(a.types(), b.types()) && equal(a.strings(), b.strings()) &&
           equal(a.shapes(), b.shapes()) && equal(a.literals(), b.literals(), SameLiteral) &&
           equal(a.functions(), b.functions())));
}

AttrMap::AttrMap(std::initializer_list<Entry> entries) {
  for (const auto& [name, value] : entries) Set(name, value);
}

const AttrValue* AttrMap::Find(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (entry.first == name) return &entry.second;
  }
  return nullptr;
}

const AttrValue& AttrMap::operator[](std::string_view name) const {
  const AttrValue* value = Find(name);
  return value != nullptr ? *value : FirstOrDefault<AttrValue>({});
}

void AttrMap::Set(std::string_view name, AttrValue value) {
  const auto place = std::ranges::lower_bound(entries_, name, std::less<>(), &Entry::first);
  if (place != entries_.end() && place->first == name) {
    place->second = std::move(value);
  } else {
    entries_.emplace(place, name, std::move(value));
  }
}

void AttrMap::Erase(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

std::string AttrMap::ToString() const {
  return absl::StrJoin(entries_, " ", [](std::string* out, const Entry& entry) {
    absl::StrAppend(out, entry.first, "=", entry.second.ToString());
  });
}

bool operator==(const AttrMap& a, const AttrMap& b) { return a.entries_ == b.entries_; }

std::string AttrTypeName(AttrKind kind, bool is_list) {
  constexpr std::array<std::string_view, 11> kNames = {"",       "int",         "float", "bool",
                                                       "string", "type",        "shape", "tensor",
                                                       "func",   "placeholder", "opaque"};
  const std::string_view name = kNames[static_cast<size_t>(kind)];
  return is_list ? absl::StrCat("list(", name, ")") : std::string(name);
}

}  // namespace runnel
