#include "compiler/lowering/list_access.h"

#include <algorithm>

#include "compiler/lowering/lib/rearrange.h"
#include "kernels/common/elements.h"

namespace runnel::lowering {
namespace {

absl::Status CheckLength(Op& op, const Dim& length) {
  if (op.assume().AtMost(0, length) && op.assume().AtMost(length, kMaxElements))
    return absl::OkStatus();
  return InvalidArgument("a list's length is out of range");
}

}  // namespace

absl::StatusOr<List> InputList(Op& op, DataType dtype) {
  const List* list = std::get_if<List>(op.items().data());
  if (list == nullptr) return Unimplemented("its list comes from outside the region");
  if (dtype != DataType::kInvalid && dtype != list->dtype)
    return InvalidArgument("the list holds %v", list->dtype);
  return *list;
}

absl::StatusOr<PartialDims> ElementShapeInput(Op& op, int index) {
  ASSIGN_OR_RETURN(const Dims dims, op.Known(index));
  if (op.input(index).rank() == 0 && op.assume().Pin(dims[0]) == -1) return std::nullopt;
  bool is_valid = op.input(index).rank() == 1 && dims.size() <= kMaxRank;
  for (const Dim& dim : dims)
    is_valid = is_valid && (op.assume().AtMost(0, dim) || op.assume().Pin(dim) == -1);
  if (!is_valid) return InvalidArgument("element_shape is no shape");
  return dims;
}

absl::StatusOr<Dim> CountInput(Op& op, int index) {
  if (op.input(index).rank() != 0) return Unimplemented("input %d is no scalar", index);
  ASSIGN_OR_RETURN(const Dims count, op.Known(index));
  return count[0];
}

absl::StatusOr<List> NewList(Op& op, DataType dtype, const PartialDims& declared,
                             const Dim& length) {
  if (!ir::kValueTypes.contains(dtype)) return Unimplemented("the list holds %v", dtype);
  RETURN_IF_ERROR(CheckLength(op, length));
  List list = {.origin = &op.node(),
               .dtype = dtype,
               .declared = declared,
               .is_set = Zeros(op.builder(), DataType::kBool, {length})};
  const auto found = op.context().list_elements.find(list.origin);
  if (IsFullyKnown(declared) || found != op.context().list_elements.end())
    list.elements = Zeros(op.builder(), dtype,
                          ir::Join({length}, IsFullyKnown(declared) ? *declared : found->second));
  return list;
}

absl::StatusOr<List> Resized(Op& op, List list, const Dim& length) {
  RETURN_IF_ERROR(CheckLength(op, length));
  if (list.pieces.has_value()) {
    if (op.assume().Pin(length) > List::kMostPieces)
      return Unimplemented("the list has over %d elements that differ in shape", List::kMostPieces);
    list.pieces->resize(op.assume().Pin(length));
  }
  const bool shrinks = op.assume().AtMost(length, list.length());
  for (Array* rows : {&list.elements, &list.is_set}) {
    if (!rows->has_value()) continue;
    *rows = shrinks ? Slice(*rows, 0, 0, length)
                    : ReplaceSlice(
                          Splat(rows->Number(0), ir::Join({length}, ir::Part(rows->dims(), 1))), 0,
                          0, *rows);
  }
  return list;
}

absl::StatusOr<List> Grown(Op& op, const List& list, int index) {
  ASSIGN_OR_RETURN(const Dims indices, op.Known(index));
  Dim length = list.length();
  for (const Dim& at : indices) length = op.assume().AtMost(length, at) ? at + 1 : length;
  return Resized(op, list, length);
}

absl::StatusOr<Array> EqualPieces(Op& op, Array rows, int index) {
  if (rows.rank() == 0 || op.input(index).rank() != 1)
    return InvalidArgument("the tensor or the lengths have the wrong rank");
  ASSIGN_OR_RETURN(const Dims lengths, op.Known(index));
  if (lengths.empty() || !op.assume().Equal(lengths, Dims(lengths.size(), lengths[0])))
    return Unimplemented("the list's elements differ in shape");
  if (!op.assume().AtMost(lengths[0], rows.dims()[0]) || !op.assume().AtMost(0, lengths[0]) ||
      !op.assume().Equal(lengths[0] * std::ssize(lengths), rows.dims()[0]))
    return InvalidArgument("the lengths do not split the tensor");
  return Reshape(rows, ir::Join({std::ssize(lengths), lengths[0]}, ir::Part(rows.dims(), 1)));
}

PartialDims DimsOf(const Shape& shape) {
  if (!shape.has_rank()) return std::nullopt;
  return Dims(shape.dims().begin(), shape.dims().end());
}

PartialDims WithAnyLength(PartialDims dims) {
  if (dims.has_value() && !dims->empty()) dims->front() = -1;
  return dims;
}

bool IsFullyKnown(const PartialDims& dims) {
  return dims.has_value() && std::ranges::count(*dims, Dim(-1)) == 0;
}

bool Fits(Op& op, const PartialDims& allowed, const Dims& dims) {
  return !allowed.has_value() ||
         std::ranges::equal(*allowed, dims, [&](const Dim& a, const Dim& b) {
           return a == -1 || op.assume().Equal(a, b);
         });
}

absl::Status CheckFits(Op& op, const PartialDims& allowed, const Dims& dims) {
  return Fits(op, allowed, dims) ? absl::OkStatus()
                                 : InvalidArgument("an element does not fit element_shape");
}

absl::StatusOr<PartialDims> Unify(Op& op, const PartialDims& a, const PartialDims& b) {
  if (!a.has_value() || !b.has_value()) return a.has_value() ? a : b;
  Dims both = *a;
  for (size_t i = 0; i < std::min(both.size(), b->size()); ++i) {
    if (both[i] == -1) both[i] = (*b)[i];
  }
  RETURN_IF_ERROR(CheckFits(op, b, both));
  return both;
}

absl::Status RequireElements(Op& op, const List& list, const Dims& dims) {
  if (!Fits(op, list.declared, dims)) return Unimplemented("an element does not fit the list");
  if (!list.elements.has_value()) {
    op.context().list_elements[list.origin] = dims;
    return absl::AbortedError("");
  }
  if (op.assume().Equal(ir::Part(list.elements.dims(), 1), dims)) return absl::OkStatus();
  return Unimplemented("the list's elements differ in shape");
}

absl::StatusOr<bool> PrepareToRead(Op& op, const List& list, int index) {
  ASSIGN_OR_RETURN(const PartialDims given, ElementShapeInput(op, index));
  const absl::StatusOr<PartialDims> known = Unify(op, given, list.declared);
  // A single element that is set is read whatever shape is given.
  if (op.node().Is("TensorListGather") || op.node().Is("TensorListStack"))
    RETURN_IF_ERROR(known.status());
  const bool has_shape = known.ok() && IsFullyKnown(*known);
  if (!list.elements.has_value() && !has_shape)
    return InvalidArgument("no element is set, and their shape is not known");
  const Dims dims = list.elements.has_value() ? ir::Part(list.elements.dims(), 1) : **known;
  if (!Fits(op, given, dims)) return Unimplemented("element_shape does not fit the list");
  RETURN_IF_ERROR(RequireElements(op, list, dims));
  return has_shape;
}

}  // namespace runnel::lowering
