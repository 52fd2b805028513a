#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_TYPE_LIST_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_TYPE_LIST_H_

#include <cstdint>
#include <type_traits>

#include "kernels/math/elementwise.h"

namespace runnel::gpu {

// Types that a number picks at run time.
template <typename... Types>
struct TypeList {
  static constexpr int64_t kSize = sizeof...(Types);

  template <typename T>
  static constexpr int64_t kIndexOf = [] {
    static_assert((std::is_same_v<T, Types> || ...), "the type is not in the list");
    int64_t index = 0;
    static_cast<void>(((!std::is_same_v<T, Types> && ++index > 0) && ...));
    return index;
  }();

  // Calls `visit(std::type_identity<T>())` on the type at `index`.
  template <typename Visitor>
  RUNNEL_ELEMENTWISE static void Visit(int64_t index, Visitor visit) {
    static_cast<void>(((index-- == 0 && (visit(std::type_identity<Types>()), true)) || ...));
  }

  template <template <typename> typename Of>
  using Each = TypeList<Of<Types>...>;

  template <typename... Others>
  constexpr TypeList<Types..., Others...> operator+(TypeList<Others...> /*others*/) const {
    return {};
  }
};

template <typename... Lists>
using Joined = decltype((Lists() + ...));

struct alignas(16) Bytes16 {
  uint64_t halves[2];
};

// Data moves by the size of its elements, and arithmetic is in the dtypes that the CPU has.
using Units = TypeList<uint8_t, uint16_t, uint32_t, uint64_t, Bytes16>;
using Floats = TypeList<float, double>;
using Numbers = TypeList<float, double, int32_t, int64_t>;
using NumbersAndBool = TypeList<float, double, int32_t, int64_t, bool>;

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_TYPE_LIST_H_
