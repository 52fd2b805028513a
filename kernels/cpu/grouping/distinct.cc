#include "kernels/cpu/grouping/distinct.h"

#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace runnel {

namespace {

template <typename Key, typename T>
Distinct Number(std::span<const T> elements) {
  Distinct distinct = {.ids = Ints(elements.size()), .firsts = {}};
  absl::flat_hash_map<Key, int64_t> ids;
  for (int64_t i = 0; i < std::ssize(elements); ++i) {
    const Key key = elements[i];
    int64_t id = std::ssize(distinct.firsts);
    if (key == key) id = ids.try_emplace(key, id).first->second;
    if (id == std::ssize(distinct.firsts)) distinct.firsts.push_back(i);
    distinct.ids[i] = id;
  }
  return distinct;
}

}  // namespace

Distinct Distinguish(const Tensor& elements) {
  switch (elements.dtype()) {
    case DataType::kString:
      return Number<std::string_view>(elements.flat<std::string>());
    case DataType::kFloat32:
      return Number<double>(elements.flat<float>());
    case DataType::kFloat64:
      return Number<double>(elements.flat<double>());
    case DataType::kBool:
      return Number<int64_t>(elements.flat<bool>());
    default:
      return Number<int64_t, int64_t>(elements.ToInts());
  }
}

}  // namespace runnel
