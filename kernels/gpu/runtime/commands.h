#ifndef RUNNEL_KERNELS_GPU_RUNTIME_COMMANDS_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_COMMANDS_H_

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "framework/stream.h"
#include "kernels/gpu/programs/programs.h"
#include "kernels/gpu/programs/team.h"

namespace runnel::gpu {

// Between the device's memory and pinned memory of the host's.
struct Transfer {
  const void* from;
  void* to;
  int64_t bytes, is_to_host;
};

// The filter is [out_channels, taps, group_inputs] here.
struct LibraryConvolution {
  const void *in, *filter;
  void* out;
  int64_t element_bytes;
  ConvolutionShape shape;
};

struct GeneratedKernel {
  DeviceCode code;
  int64_t blocks, threads;
  int64_t parameters[DeviceCode::kMaxParameters];
};

// A program has the same index here as in Programs.
using CommandTypes =
    Joined<Programs, TypeList<Transfer, Gemm, LibraryConvolution, GeneratedKernel>>;

struct Command {
  template <typename T>
  bool Is() const {
    return type == CommandTypes::kIndexOf<T>;
  }
  template <typename T>
  const T& As() const {
    return *static_cast<const T*>(arguments);
  }

  int64_t type;
  Grid grid;
  const void* arguments;
};

// Work for a GPU, as plain data. Two lists with the same words do the same thing.
class CommandList {
 public:
  template <typename T>
  void Add(const T& arguments, const Grid& grid = {}) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) == sizeof(int64_t));
    Append({CommandTypes::kIndexOf<T>, grid, &arguments}, sizeof(T));
  }
  void Clear();

  int size() const { return static_cast<int>(starts_.size()); }
  Command operator[](int index) const;
  const std::vector<int64_t>& words() const { return words_; }

 private:
  void Append(const Command& command, size_t bytes);

  std::vector<int64_t> words_;
  std::vector<size_t> starts_;
};

// Calls `visit.template operator()<Unit>()` with the widest unit that divides all the addresses and
// byte counts that have been OR-ed into `alignment`.
template <typename Visitor>
void VisitUnit(uint64_t alignment, Visitor visit) {
  if (alignment % 16 == 0) return visit.template operator()<Bytes16>();
  if (alignment % 8 == 0) return visit.template operator()<uint64_t>();
  if (alignment % 4 == 0) return visit.template operator()<uint32_t>();
  if (alignment % 2 == 0) return visit.template operator()<uint16_t>();
  visit.template operator()<uint8_t>();
}

inline uint64_t AddressOf(const void* data) { return reinterpret_cast<uintptr_t>(data); }

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_RUNTIME_COMMANDS_H_
