#ifndef RUNNEL_API_AOT_RUNNEL_AOT_H_
#define RUNNEL_API_AOT_RUNNEL_AOT_H_

// The runtime of the classes that `runnel compile` generates. It needs C++17, and no library.

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace runnel::aot {

// The codes have the same numbers as TensorFlow's.
enum class Code : uint8_t {
  kOk = 0,
  kInvalidArgument = 3,
  kResourceExhausted = 8,
  kFailedPrecondition = 9
};

struct [[nodiscard]] Status {
  bool ok() const { return code == Code::kOk; }

  Code code = Code::kOk;
  const char* message = "";  // `message` and `key` point to static strings.
  const char* key = "";      // The input or output that is at fault, if one is.
};

// An input tensor, whose elements are dense and in row-major order.
template <typename T, size_t kRank>
struct Input {
  const T* data;
  std::array<int64_t, kRank> shape = {};
};

// A buffer of the caller's, with room for `size` elements of an output.
template <typename T>
struct Output {
  T* data;
  size_t size;
};

namespace internal {

inline constexpr int kVersion = 1;

// The interface between generated code and its host. Its layout is that of the first members of
// RunnelCall in compiler/runtime/call.h.
struct Call {
  using Task = void (*)(Call*, int64_t index, int64_t worker);

  void* const* buffers;
  const int64_t* symbols;
  void (*parallel_for)(Call*, Task, int64_t count);
  int32_t (*call_library)(Call*, int32_t site);
  int32_t (*poll)(Call*);
};

struct Tensor {
  const char* key;
  int dtype;
  size_t element_bytes, rank;
  const int64_t* dims;
  size_t size, buffer;
};

struct Place {
  size_t buffer;
  bool is_weight;  // A buffer that is not a weight lies in the arena.
  size_t offset;
};

// The entry point for one list of input shapes. Headers that earlier releases generated spell the
// names Variant and Program, which therefore stay although they mean other things elsewhere.
struct Variant {
  int32_t (*entry)(Call*);
  const Tensor* tensors;  // The inputs come first, and then the outputs.
  const Place* places;
  size_t num_places, num_buffers, arena_bytes;
};

// Describes one generated class: its entry points, and the weights that they share.
struct Program {
  const Variant* variants;
  size_t num_variants, num_inputs, num_tensors;
  const char* weights;
  int cpu_level;  // The level is 3 for x86-64-v3, and so on. It is 1 for Arm.
};

struct Argument {
  const void* data;
  const int64_t* dims;  // Only an input has dimensions here.
  size_t room;          // An output has room for this many elements.
};

// As in TensorFlow's kernels, the float mode rounds to nearest, traps on nothing, and flushes
// denormals to zero. The host's mode and flags come back afterwards.
#if defined(__aarch64__)

inline bool HasCpuLevel(int /*level*/) { return true; }

inline int32_t CallInFloatMode(int32_t (*entry)(Call*), Call* call) {
  constexpr uint64_t kFloatMode = 1 << 24;
  uint64_t mode = 0, flags = 0;
  __asm__ __volatile__("mrs %0, fpcr; mrs %1, fpsr" : "=r"(mode), "=r"(flags));
  __asm__ __volatile__("msr fpcr, %0" : : "r"(kFloatMode) : "memory");
  const int32_t outcome = entry(call);
  __asm__ __volatile__("msr fpcr, %0; msr fpsr, %1" : : "r"(mode), "r"(flags) : "memory");
  return outcome;
}

#else

inline bool HasCpuLevel(int level) {
  __builtin_cpu_init();
  return (level < 3 || (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi2"))) &&
         (level < 4 || (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl")));
}

inline int32_t CallInFloatMode(int32_t (*entry)(Call*), Call* call) {
  constexpr unsigned kFloatMode = 0x9fc0;
  const unsigned hosts_mode = _mm_getcsr();
  _mm_setcsr(kFloatMode);
  const int32_t outcome = entry(call);
  _mm_setcsr(hosts_mode);
  return outcome;
}

#endif

// Owns the working memory of one object of a generated class, and runs its calls.
class Instance {
 public:
  explicit Instance(const Program& program) noexcept
      : program_(&program), can_run_(HasCpuLevel(program.cpu_level)) {
    size_t buffers = 0, bytes = 0;
    for (size_t i = 0; i < program.num_variants; ++i) {
      buffers = std::max(buffers, program.variants[i].num_buffers);
      bytes = std::max(bytes, program.variants[i].arena_bytes);
    }
    buffers_.reset(new (std::nothrow) void*[buffers]);
    arena_.reset(new (std::nothrow) Line[bytes / sizeof(Line) + 1]);
  }

  const Program& program() const { return *program_; }

  Status Run(const Argument* arguments) noexcept {
    if (!can_run_)
      return {Code::kFailedPrecondition,
              "this CPU is too old for the code; compile it for cpu x86-64"};
    if (buffers_ == nullptr || arena_ == nullptr)
      return {Code::kResourceExhausted, "there was no memory for this instance"};
    const Variant* const variant = Choose(arguments);
    if (variant == nullptr)
      return {Code::kInvalidArgument, "the inputs' shapes are not among the class's kShapes"};
    if (variant != laid_out_for_) LayOut(*variant);
    for (size_t i = 0; i < program_->num_tensors; ++i) {
      const Tensor& tensor = variant->tensors[i];
      if (arguments[i].data == nullptr && tensor.size > 0)
        return {Code::kInvalidArgument, "the data is null", tensor.key};
      if (i >= program_->num_inputs && arguments[i].room < tensor.size)
        return {Code::kInvalidArgument, "the output has less room than its shape in kShapes needs",
                tensor.key};
      buffers_[tensor.buffer] = const_cast<void*>(arguments[i].data);
    }
    if (Enter(*variant) == 0) return {};
    return {Code::kInvalidArgument,
            "a check in the model failed, such as of an index or a divisor; `runnel run` on these "
            "inputs names the node"};
  }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };

  const Variant* Choose(const Argument* arguments) const {
    const auto fits = [](const Tensor& tensor, const Argument& argument) {
      return std::equal(tensor.dims, tensor.dims + tensor.rank, argument.dims);
    };
    for (const Variant* variant = program_->variants;
         variant != program_->variants + program_->num_variants; ++variant) {
      if (std::equal(variant->tensors, variant->tensors + program_->num_inputs, arguments, fits))
        return variant;
    }
    return nullptr;
  }

  void LayOut(const Variant& variant) {
    for (const Place* place = variant.places; place != variant.places + variant.num_places;
         ++place) {
      char* const base = place->is_weight ? const_cast<char*>(program_->weights)
                                          : reinterpret_cast<char*>(arena_.get());
      buffers_[place->buffer] = base + place->offset;
    }
    laid_out_for_ = &variant;
  }

  int32_t Enter(const Variant& variant) const {
    const auto in_line = [](Call* call, Call::Task task, int64_t count) {
      for (int64_t index = 0; index < count; ++index) task(call, index, 0);
    };
    Call call = {buffers_.get(), nullptr, in_line, nullptr, [](Call*) { return 0; }};
    return CallInFloatMode(variant.entry, &call);
  }

  const Program* program_;
  bool can_run_;
  const Variant* laid_out_for_ = nullptr;
  std::unique_ptr<void*[]> buffers_;
  std::unique_ptr<Line[]> arena_;
};

// Lets the generated test and benchmark run any class.
struct Access {
  template <typename Class>
  static Instance& InstanceOf(Class& model) {
    return model.instance_;
  }
};

}  // namespace internal
}  // namespace runnel::aot

#endif  // RUNNEL_API_AOT_RUNNEL_AOT_H_
