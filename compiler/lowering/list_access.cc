#include "compiler/lowering/list_access.h"

#include <algorithm>

#include "compiler/lowering/lib/rearrange.h"
#include "kernels/common/elements.h"

namespace runnel::lowering {
namespace {

bool IsFullyKnown(const PartialDims& dims) {
  return dims.has_value() && std::ranges::count(*dims, Dim(-1)) == 0;
}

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

bool Fits(Op& op, const PartialDims& allowed, const Dims& dims) {
  return !allowed.has_value() ||
         std::ranges::equal(*allowed, dims, [&](const Dim& a, const Dim& b) {
           return a == -1 || op.assume().Equal(a, b);
         });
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
  if (!list.elements.has_value() && !IsFullyKnown(given))
    return Unimplemented("the list is read before its elements have a shape");
  const Dims dims = list.elements.has_value() ? ir::Part(list.elements.dims(), 1) : *given;
  if (!Fits(op, given, dims)) return Unimplemented("element_shape does not fit the list");
  RETURN_IF_ERROR(RequireElements(op, list, dims));
  return IsFullyKnown(given) || IsFullyKnown(list.declared);
}

}  // namespace runnel::lowering
