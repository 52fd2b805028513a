#include "kernels/gpu/simulator/host_execution.h"

#include <array>
#include <cstdint>
#include <vector>

namespace runnel::gpu {
namespace {

// Combines terms in the same order as a team on the device.
struct HostTeam {
  template <typename T, typename Term, typename Combine>
  T Reduce(int64_t length, T identity, Term term, Combine combine) const {
    static_assert(sizeof(T) <= kMaxTermBytes);
    std::array<T, kMaxTeamSize> lanes;
    for (int lane = 0; lane < size; ++lane) {
      lanes[lane] = identity;
      for (int64_t i = lane; i < length; i += size) lanes[lane] = combine(lanes[lane], term(i));
    }
    for (int half = size / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane)
        lanes[lane] = combine(lanes[lane], lanes[lane + half]);
    }
    return lanes[0];
  }

  template <typename Body>
  void ForEach(int64_t length, Body body) const {
    for (int64_t i = 0; i < length; ++i) body(i);
  }

  bool leads() const { return true; }

  int size;
};

template <typename Functor>
void Execute(const Command& command) {
  const auto& functor = command.As<Functor>();
  for (int64_t item = command.grid.items - 1; item >= 0; --item) {
    if constexpr (kNeedsTeam<Functor>) {
      functor(item, HostTeam{command.grid.team_size});
    } else {
      functor(item);
    }
  }
}

template <typename... Types>
constexpr auto Executors(TypeList<Types...> /*functors*/) {
  return std::array{&Execute<Types>...};
}

template <typename Operand, typename Result>
void MultiplyOnHost(const Gemm& gemm) {
  const auto element = [](const Gemm::Operand& x, int64_t batch, int64_t row, int64_t column) {
    return Cast::Widen(static_cast<const Operand*>(
        x.data)[batch * x.batch_stride + row * x.row_stride + column * x.column_stride]);
  };
  for (int64_t batch = 0; batch < gemm.batch; ++batch) {
    for (int64_t i = 0; i < gemm.m; ++i) {
      Result* const row =
          static_cast<Result*>(gemm.c) + batch * gemm.c_batch_stride + i * gemm.c_row_stride;
      std::vector<double> sums(gemm.n);
      for (int64_t k = 0; k < gemm.k; ++k) {
        const double factor = element(gemm.a, batch, i, k);
        for (int64_t j = 0; j < gemm.n; ++j) sums[j] += factor * element(gemm.b, batch, k, j);
      }
      for (int64_t j = 0; j < gemm.n; ++j) row[j] = static_cast<Result>(sums[j]);
    }
  }
}

void MultiplyOnHost(const LibraryGemm& call) {
  switch (static_cast<DataType>(call.operand_dtype)) {
    case DataType::kFloat16:
      return MultiplyOnHost<Float16, float>(call.gemm);
    case DataType::kBfloat16:
      return MultiplyOnHost<Bfloat16, float>(call.gemm);
    case DataType::kFloat64:
      return MultiplyOnHost<double, double>(call.gemm);
    default:
      return MultiplyOnHost<float, float>(call.gemm);
  }
}

}  // namespace

void ExecuteOnHost(const Command& command) {
  if (command.Is<LibraryGemm>()) return MultiplyOnHost(command.As<LibraryGemm>());
  if (!command.Is<GeneratedKernel>()) return Executors(Functors()).at(command.type)(command);
  const auto& kernel = command.As<GeneratedKernel>();
  (*static_cast<const HostKernel*>(kernel.code.handle))(kernel.parameters());
}

}  // namespace runnel::gpu
