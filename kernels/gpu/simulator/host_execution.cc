#include "kernels/gpu/simulator/host_execution.h"

#include <array>
#include <cstdint>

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

template <typename Program>
void Execute(const Command& command) {
  const auto& program = command.As<Program>();
  for (int64_t item = command.grid.items - 1; item >= 0; --item) {
    if constexpr (kNeedsTeam<Program>) {
      program(item, HostTeam{command.grid.team_size});
    } else {
      program(item);
    }
  }
}

template <typename... Types>
constexpr auto Executors(TypeList<Types...> /*programs*/) {
  return std::array{&Execute<Types>...};
}

}  // namespace

void ExecuteOnHost(const Command& command) { Executors(Programs()).at(command.type)(command); }

}  // namespace runnel::gpu
