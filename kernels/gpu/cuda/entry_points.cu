#include "kernels/gpu/cuda/entry_points.h"
#include "kernels/gpu/functors/functors.h"

namespace runnel::gpu {
namespace {

// The threads of a team are `stride` apart in their block.
struct DeviceTeam {
  template <typename T, typename Term, typename Combine>
  __device__ T Reduce(int64_t length, T identity, Term term, Combine combine) const {
    T value = identity;
#pragma unroll 4
    for (int64_t i = lane; i < length; i += size) value = combine(value, term(i));
    if (size == 1) return value;
    T* const own = static_cast<T*>(shared) + threadIdx.x;
    __syncthreads();  // The result of an earlier reduction has been read.
    *own = value;
    for (int half = size / 2; half > 0; half /= 2) {
      __syncthreads();
      if (lane < half) *own = combine(*own, own[half * stride]);
    }
    __syncthreads();
    return own[-lane * stride];
  }

  template <typename Body>
  __device__ void ForEach(int64_t length, Body body) const {
    for (int64_t i = lane; i < length && is_real; i += size) body(i);
  }

  __device__ bool leads() const { return lane == 0 && is_real; }

  void* shared;
  int lane, size, stride;
  bool is_real;  // A team past the last item repeats that one, to keep the block's barriers whole.
};

// Lets the next kernel's blocks start while this one runs, and waits for the last one's results.
__device__ void OverlapLaunches() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

template <typename Functor>
__global__ void __launch_bounds__(kBlockSize)
    RunThreads(const __grid_constant__ Functor functor, const Grid grid) {
  OverlapLaunches();
  const int64_t item = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < grid.items) functor(item);
}

template <typename Functor>
__global__ void __launch_bounds__(kMaxTeamSize)
    RunTeams(const __grid_constant__ Functor functor, const Grid grid) {
  __shared__ Bytes16 shared[kMaxTeamSize * kMaxTermBytes / sizeof(Bytes16)];
  OverlapLaunches();
  const int thread = threadIdx.x, teams = blockDim.x / grid.team_size;
  const bool adjacent = grid.items_are_adjacent != 0;
  const int64_t item =
      int64_t{blockIdx.x} * teams + (adjacent ? thread % teams : thread / grid.team_size);
  functor(min(item, grid.items - 1),
          DeviceTeam{shared, adjacent ? thread / teams : thread % grid.team_size, grid.team_size,
                     adjacent ? teams : 1, item < grid.items});
}

__global__ void SetCondition(const cudaGraphConditionalHandle handle, const GuardTest test) {
  cudaGraphSetConditional(handle, test() ? 1 : 0);
}

template <typename Functor>
const void* EntryPointOf() {
  if constexpr (kNeedsTeam<Functor>) {
    return reinterpret_cast<const void*>(&RunTeams<Functor>);
  } else {
    return reinterpret_cast<const void*>(&RunThreads<Functor>);
  }
}

template <typename... Types>
const void* Find(TypeList<Types...> /*functors*/, int64_t index) {
  static const void* const kEntryPoints[] = {EntryPointOf<Types>()...};
  return kEntryPoints[index];
}

}  // namespace

const void* EntryPoint(int64_t functor) { return Find(Functors(), functor); }

const void* GuardEntryPoint() { return reinterpret_cast<const void*>(&SetCondition); }

}  // namespace runnel::gpu
