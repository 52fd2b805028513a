#include "compiler/lowering/carried.h"

#include <algorithm>
#include <utility>

#include "compiler/lowering/lib/rearrange.h"

namespace runnel::lowering {
namespace {

std::vector<Array*> ArraysIn(Items& items) {
  std::vector<Array*> arrays;
  for (Item& item : items) {
    List* list = std::get_if<List>(&item);
    for (Array* array : {std::get_if<Array>(&item), list == nullptr ? nullptr : &list->elements,
                         list == nullptr ? nullptr : &list->is_set}) {
      if (array != nullptr && array->has_value()) arrays.push_back(array);
    }
    if (list == nullptr || !list->pieces.has_value()) continue;
    for (Array& piece : *list->pieces) {
      if (piece.has_value()) arrays.push_back(&piece);
    }
  }
  return arrays;
}

absl::Status CheckAlike(Context& context, const Item& a, const Item& b) {
  if (a.index() != b.index())
    return Unimplemented("it carries a list or a handle that comes from outside the region");
  if (const Opaque* opaque = std::get_if<Opaque>(&a)) {
    const auto& other = std::get<Opaque>(b);
    if (opaque->argument != other.argument || opaque->constant.data() != other.constant.data() ||
        opaque->constant.shape() != other.constant.shape())
      return Unimplemented("it changes a tensor whose dtype is not compiled");
  } else if (const Handle* handle = std::get_if<Handle>(&a)) {
    if (*handle != std::get<Handle>(b)) return Unimplemented("it chooses between variables");
  } else if (const auto* array = std::get_if<TensorArrayHandle>(&a)) {
    if (array->index != std::get<TensorArrayHandle>(b).index)
      return Unimplemented("it chooses between TensorArrays");
  } else if (const List* list = std::get_if<List>(&a)) {
    const auto& other = std::get<List>(b);
    if (list->dtype != other.dtype || list->declared != other.declared ||
        list->max_length != other.max_length)
      return Unimplemented("it chooses between lists of different kinds");
    if (list->pieces.has_value() || other.pieces.has_value()) {
      if (list->pieces.has_value() && other.pieces.has_value() &&
          std::ranges::equal(*list->pieces, *other.pieces, {}, &Array::has_value,
                             &Array::has_value))
        return absl::OkStatus();
      return Unimplemented(
          "it changes which of a list's elements are set, and they differ in shape");
    }
    if (list->elements.has_value() == other.elements.has_value()) return absl::OkStatus();
    const auto [shaped, bare] =
        list->elements.has_value() ? std::pair(list, &other) : std::pair(&other, list);
    context.list_elements[bare->origin] = ir::Part(shaped->elements.dims(), 1);
    return absl::AbortedError("");
  } else if (std::get<Array>(a).has_value() != std::get<Array>(b).has_value()) {
    return Unimplemented("it initializes a variable");
  }
  return absl::OkStatus();
}

}  // namespace

Carried::Carried(Context& context, Items items)
    : context_(&context), num_items_(items.size()), items_(std::move(items)) {
  items_.insert(items_.end(), context.variables.begin(), context.variables.end());
  for (const TensorArray& array : context.tensor_arrays)
    items_.insert(items_.end(), {array.list, array.knows_shape});
}

Arrays Carried::Flatten() const {
  Items items = items_;
  Arrays arrays;
  for (const Array* array : ArraysIn(items)) arrays.push_back(*array);
  return arrays;
}

absl::StatusOr<Arrays> Carried::Conform(const Carried& other) const {
  for (size_t i = 0; i < items_.size(); ++i)
    RETURN_IF_ERROR(CheckAlike(*context_, items_[i], other.items_[i]));
  const Arrays models = Flatten();
  Arrays arrays = other.Flatten();
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (models[i].dtype() != arrays[i].dtype() ||
        !context_->assume.Equal(models[i].dims(), arrays[i].dims()))
      return Unimplemented("a tensor or list is %s one way and %s another",
                           models[i].value()->type.ToString(), arrays[i].value()->type.ToString());
    arrays[i] = Reshape(arrays[i], models[i].dims());
  }
  return arrays;
}

Items Carried::Restore(std::span<const Array> arrays) const {
  Items items = items_;
  size_t next = 0;
  for (Array* array : ArraysIn(items)) *array = arrays[next++];
  next = num_items_;
  for (Array& variable : context_->variables) variable = std::get<Array>(items[next++]);
  context_->tensor_arrays.clear();
  for (; next < items.size(); next += 2) {
    context_->tensor_arrays.push_back(
        {std::get<List>(items[next]), std::get<Array>(items[next + 1])});
  }
  items.resize(num_items_);
  return items;
}

bool Carried::IsCurrent() const {
  const Carried now(*context_,
                    {items_.begin(), items_.begin() + static_cast<ptrdiff_t>(num_items_)});
  return std::ranges::equal(Flatten(), now.Flatten(), {}, &Array::value, &Array::value);
}

}  // namespace runnel::lowering
