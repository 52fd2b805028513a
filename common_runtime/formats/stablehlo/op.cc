#include <algorithm>
#include <cstring>

#include "absl/strings/str_split.h"
#include "common_runtime/formats/stablehlo/importer.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/elementwise.h"

namespace runnel::stablehlo {

absl::StatusOr<std::vector<const Type*>> LeavesOf(const Type& type) {
  constexpr size_t kMostParts = 1 << 14;
  std::vector<const Type*> leaves, pending = {&type};
  for (size_t parts = 0; !pending.empty();) {
    const Type* next = pending.back();
    pending.pop_back();
    if ((parts += next->parts.size()) > kMostParts)
      return InvalidArgument("a tuple may have %d parts at most", kMostParts);
    pending.insert(pending.end(), next->parts.rbegin(), next->parts.rend());
    if (next->kind == Type::Kind::kTensor && next->dtype == DataType::kInvalid)
      return Unimplemented("Runnel has no tensors of %s; export with a wider dtype", next->name);
    if (next->kind != Type::Kind::kTuple) leaves.push_back(next);
  }
  return leaves;
}

absl::StatusOr<Tensor> StoredElements(const Attribute& attribute) {
  const Type& type = *attribute.type;
  const std::string_view bytes = attribute.bytes;
  const int64_t count = type.shape.num_elements();
  if (type.dtype != DataType::kBool) {
    const bool is_splat = bytes.size() == ElementSize(type.dtype) && count != 1;
    ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(type.dtype, is_splat ? Shape() : type.shape));
    std::ranges::copy(bytes, tensor.data<char>());
    return tensor;
  }
  // Booleans are bits, but some writers gave each a byte.
  const bool has_bytes = std::cmp_equal(bytes.size(), count);
  if (!has_bytes && std::cmp_not_equal(bytes.size(), CeilDiv(count, 8)))
    return Tensor::Scalar(bytes[0] != 0);
  ASSIGN_OR_RETURN(Tensor tensor, Tensor::Allocate(type.dtype, type.shape));
  for (int64_t i = 0; i < count; ++i)
    tensor.data<bool>()[i] = (has_bytes ? bytes[i] : bytes[i / 8] >> i % 8 & 1) != 0;
  return tensor;
}

Values Op::Operands(size_t begin, size_t end) const {
  const auto part = std::span(operands_).subspan(begin, end - begin);
  return {part.begin(), part.end()};
}

absl::StatusOr<Dims> Op::Sizes(size_t index) const {
  ASSIGN_OR_RETURN(Dims sizes, xla::ToDims(operand(index), "a shape"));
  if (std::ranges::any_of(sizes, [](const xla::Dim& size) { return size.IsStaticBelow(0); }))
    return InvalidArgument("a size must not be negative");
  return sizes;
}

Values Op::Promoted(size_t first) const {
  Values promoted;
  for (size_t i = 0; i < num_results() && first + i < operands_.size(); ++i)
    promoted.push_back(Convert(operand(first + i), dtype(i)));
  return promoted;
}

void Op::DetachShapeOperands(size_t count) {
  shape_operands_ = Operands(operands_.size() - count, operands_.size());
  operands_.resize(operands_.size() - count);
}

absl::StatusOr<Dims> Op::DeclaredDims(size_t result) const {
  if (shape(result).IsFullyKnown()) return xla::ToDims(shape(result).dims());
  if (result < shape_operands_.size()) return xla::ToDims(shape_operands_[result], "a shape");
  return InvalidArgument("its result %v must be static", shape(result));
}

absl::StatusOr<Value> Op::Declared(Edge edge, size_t result) const {
  if (!shape(result).has_rank()) return Unimplemented("its result has no rank");
  return Value::OfShape(builder(), builder().Add("EnsureShape", {edge}, {{"shape", shape(result)}}),
                        shape(result));
}

const Attribute* Op::Find(std::string_view name) const {
  const std::pair<std::string_view, std::string_view> path = absl::StrSplit(name, '/');
  const Attribute* outer = operation_.Find(path.first);
  return outer == nullptr || path.second.empty() ? outer : outer->Find(path.second);
}

const Attribute& Op::Require(std::string_view name, Attribute::Kind kind) const {
  static const auto* const blank = new Attribute;
  const Attribute* attribute = Find(name);
  if (attribute != nullptr && attribute->kind == kind) return *attribute;
  builder().Fail(InvalidArgument("attribute '%s' is missing or of the wrong kind", name));
  return *blank;
}

int64_t Op::Integer(std::string_view name) const {
  return Require(name, Attribute::Kind::kInteger).integer;
}

double Op::Real(std::string_view name) const { return Require(name, Attribute::Kind::kFloat).real; }

std::string_view Op::Text(std::string_view name) const {
  return Require(name, Attribute::Kind::kString).bytes;
}

Ints Op::Integers(std::string_view name) const {
  const Attribute& attribute = Require(name, Attribute::Kind::kTensor);
  if (attribute.type == nullptr) return {};
  const DataType dtype = attribute.type->dtype;
  const int64_t count = attribute.type->shape.num_elements();
  absl::StatusOr<Tensor> stored =
      InvalidArgument("attribute '%s' is no short list of integers", name);
  if ((dtype == DataType::kBool || kIntegerTypes.contains(dtype)) &&
      count <= xla::kMaxKnownElements)
    stored = StoredElements(attribute);
  builder().Fail(stored.status());
  Ints integers;
  for (int64_t i = 0; stored.ok() && i < count; ++i) {
    const int64_t place = stored->size() == 1 ? 0 : i;
    integers.push_back(dtype == DataType::kBool ? stored->data<bool>()[place]
                                                : stored->IntAt(place));
  }
  return integers;
}

Results One(absl::StatusOr<Value> result) {
  if (!result.ok()) return result.status();
  return Values{*std::move(result)};
}

absl::Status Converter::Admit(const Op& op) const {
  if (op.operands().size() >= least_operands && op.operation().regions.size() >= least_regions &&
      op.num_results() >= least_results)
    return absl::OkStatus();
  return InvalidArgument("it needs at least %d operands, %d regions and %d results", least_operands,
                         least_regions, least_results);
}

}  // namespace runnel::stablehlo
