#ifndef RUNNEL_KERNELS_GPU_RUNTIME_COMMANDS_H_
#define RUNNEL_KERNELS_GPU_RUNTIME_COMMANDS_H_

#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "framework/execution/stream.h"
#include "kernels/gpu/functors/functors.h"
#include "kernels/gpu/functors/guard.h"
#include "kernels/gpu/functors/team.h"

namespace runnel::gpu {

// Between the device's memory and pinned memory of the host's.
struct Transfer {
  const void* from;
  void* to;
  int64_t bytes, is_to_host;
};

// Device memory that a library may use during one command.
struct Workspace {
  void* data;
  int64_t bytes;
};

// The operands' elements may be 16-bit floats, and those of the result are then float32.
struct LibraryGemm {
  Gemm gemm;
  int64_t operand_dtype;
  Workspace workspace;
};

// The filter is [out_channels, taps, group_inputs] here.
struct LibraryConvolution {
  static constexpr int64_t kWorkspaceBytes = int64_t{64} << 20;

  const void *in, *filter;
  void* out;
  int64_t element_bytes;
  ConvolutionShape shape;
  Workspace workspace;
};

// A launch of generated code. The kernel's parameters follow this struct in the list.
struct GeneratedKernel {
  std::span<const int64_t> parameters() const {
    return {reinterpret_cast<const int64_t*>(this + 1), static_cast<size_t>(parameter_count)};
  }

  DeviceCode code;
  int64_t parameter_count;
};

// The next `length` commands run if the test holds, and if they repeat, for as long as it does.
struct Guard {
  GuardTest test;
  int64_t repeats, length;
};

// A functor has the same index here as in Functors.
using CommandTypes =
    Joined<Functors, TypeList<Transfer, LibraryGemm, LibraryConvolution, GeneratedKernel, Guard>>;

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

inline bool IsGuard(const Command& command) { return command.Is<Guard>(); }

inline bool MayLoop(const Command& command) {
  return IsGuard(command) ||
         (command.Is<GeneratedKernel>() && command.As<GeneratedKernel>().code.has_loop != 0);
}

// Work for a GPU, as plain data. Two lists with the same words do the same thing.
class CommandList {
 public:
  template <typename T>
  void Add(const T& arguments, const Grid& grid = {}) {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) == sizeof(int64_t));
    Append({CommandTypes::kIndexOf<T>, grid, &arguments}, sizeof(T));
  }
  // Adds words to the last command's arguments.
  void Extend(std::span<const int64_t> words) {
    words_.insert(words_.end(), words.begin(), words.end());
  }
  // Makes the Guard at `index` cover all the commands after it.
  void CloseGuard(int index);
  void Clear();

  int size() const { return static_cast<int>(starts_.size()); }
  Command operator[](int index) const;
  // Returns the index of the first such command from `begin` up to `end`, or else `end`.
  int Find(bool (*is_wanted)(const Command&), int begin, int end) const;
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
