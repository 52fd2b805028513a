#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_TEAM_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_TEAM_H_

#include <cstdint>
#include <type_traits>

namespace runnel::gpu {

// A functor that derives from this is called as `functor(item, team)` by a team of threads for each
// item. A team offers:
//
//   team.Reduce(length, identity, term, combine)  Gives all its threads the combination, in any
//                                                 order, of `term(i)` for i in [0, length).
//   team.ForEach(length, body)                    Calls `body(i)` once for each i.
//   team.leads()                                  Is true in one thread.
struct TeamFunctor {};

template <typename Functor>
inline constexpr bool kNeedsTeam = std::is_base_of_v<TeamFunctor, Functor>;

inline constexpr int kMaxTeamSize = 1024;
inline constexpr int kMaxTermBytes = 16;

struct Grid {
  int64_t items = 0;
  int32_t team_size = 1;  // A power of two.
  // Whether neighbouring items read neighbouring memory, as opposed to neighbouring terms of one.
  int32_t items_are_adjacent = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_TEAM_H_
