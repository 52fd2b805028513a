#include "compiler/simulator/simulated_grid.h"

#include <ucontext.h>

#include <cstddef>
#include <stdexcept>
#include <vector>

#include "compiler/codegen/call_memory.h"
#include "compiler/codegen/cpu_backends.h"
#include "compiler/codegen/grid_emitter.h"
#include "compiler/codegen/loader.h"
#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/translate.h"
#include "framework/base/errors.h"
#include "kernels/gpu/simulator/host_execution.h"

namespace runnel::codegen {
namespace {

using schedule::GridKernel;
using schedule::kWarpSize;

// What a thread passes to `call_library`. At the first four it waits.
enum Request : int32_t { kWarpBarrier, kBlockBarrier, kGridBarrier, kEnd, kThread, kBlock };
// The call's buffers. Its symbols are the kernel's parameters.
enum BlockMemory : uint8_t { kShared, kPartials, kMailboxes };

class HostDialect final : public GridDialect {
 public:
  HostDialect(Function& f, const schedule::Program& program) : f_(f), call_(f, program) {}

  Code Pointer(int parameter) override {
    return Integer(parameter).Cast(LLVMIntToPtr, f_.pointer_type());
  }
  Code Integer(int parameter) override { return call_.Symbol(parameter); }
  Code SharedBuffers() override { return Buffer(kShared); }
  Code Partials() override { return Buffer(kPartials); }
  Code Thread() override { return Ask(kThread); }
  Code Block() override { return Ask(kBlock); }
  void Barrier(schedule::Reach reach) override {
    Ask(reach == schedule::Reach::kGrid ? kGridBarrier : kBlockBarrier);
  }
  // Reading both ends shows an address that is out of bounds.
  void Prefetch(Code address, Code bytes) override {
    for (const Code offset : {f_.Index(0), bytes - 1})
      LLVMSetVolatile(Load(Advance(address, DataType::kUint8, offset), DataType::kUint8, 1).value(),
                      1);
  }

  Code Exchange(Code bits, int distance) override {
    const auto mailbox = [&](int flip) {
      return Advance(Buffer(kMailboxes), DataType::kInt32,
                     Arithmetic(LLVMXor, LLVMXor, Thread(), bits.Number(flip)));
    };
    Store(mailbox(0), DataType::kInt32, bits);
    Ask(kWarpBarrier);
    const Code other = Load(mailbox(distance), DataType::kInt32, 1);
    Ask(kWarpBarrier);
    return other;
  }

 private:
  Code Buffer(int index) {
    const Code place =
        Advance(call_.Member(offsetof(RunnelCall, buffers)), DataType::kInt64, f_.Index(index));
    return f_(LLVMBuildLoad2(f_.builder(), f_.pointer_type(), place.value(), ""));
  }
  Code Ask(Request request) {
    LLVMTypeRef word = f_.TypeOf(DataType::kInt32);
    return f_.Call(call_.Member(offsetof(RunnelCall, call_library)), word,
                   {f_.Parameter(0), f_(LLVMConstInt(word, request, 0))});
  }

  Function& f_;
  CallMemory call_;
};

struct Fiber : RunnelCall {
  static constexpr size_t kStackBytes = 256 << 10;

  Request Resume() {
    current = this;
    swapcontext(&scheduler, &context);
    return waits_at;
  }

  static inline thread_local Fiber* current = nullptr;
  int thread = 0, block = 0;
  RunnelEntry entry = nullptr;
  Request waits_at = kEnd;
  ucontext_t context = {}, scheduler = {};
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
};

int32_t Answer(RunnelCall* call, int32_t request) {
  auto& fiber = *static_cast<Fiber*>(call);
  if (request > kEnd) return request == kThread ? fiber.thread : fiber.block;
  fiber.waits_at = static_cast<Request>(request);
  return swapcontext(&fiber.context, &fiber.scheduler);
}

// Runs a warp, a block or the grid until it waits for more than itself. `sizes` are those of its
// parts, theirs, and so on.
Request RunGroup(std::span<Fiber> fibers, std::span<const size_t> sizes, bool backwards) {
  if (sizes.empty()) return fibers[0].Resume();
  const size_t parts = fibers.size() / sizes[0];
  for (;;) {
    Request first = kEnd;
    for (size_t i = 0; i < parts; ++i) {
      const Request request =
          RunGroup(fibers.subspan((backwards ? parts - 1 - i : i) * sizes[0], sizes[0]),
                   sizes.subspan(1), backwards);
      if (i > 0 && request != first) throw std::logic_error("threads wait at different barriers");
      first = request;
    }
    if (first >= std::ssize(sizes)) return first;
  }
}

// Memory that has not been written reads as NaN.
std::vector<int64_t> Poisoned(int64_t bytes) { return std::vector<int64_t>(bytes / 8 + 1, -1); }

// Runs the blocks that `fibers` are enough for, from `first_block` on.
void RunBlocks(std::span<Fiber> fibers, int first_block, const GridKernel& kernel,
               RunnelEntry entry, std::span<const int64_t> parameters, bool backwards) {
  std::vector<std::vector<int64_t>> memory;
  std::vector<std::vector<void*>> tables(fibers.size() / kernel.threads);
  for (std::vector<void*>& table : tables) {
    for (const int64_t bytes :
         {kernel.shared_bytes, kernel.partial_bytes, int64_t{4} * kernel.threads})
      table.push_back(memory.emplace_back(Poisoned(bytes)).data());
  }
  for (int i = 0; i < std::ssize(fibers); ++i) {
    Fiber& fiber = fibers[i];
    fiber.thread = i % kernel.threads;
    fiber.block = first_block + i / kernel.threads;
    fiber.entry = entry;
    fiber.buffers = tables[i / kernel.threads].data();
    fiber.symbols = parameters.data();
    fiber.call_library = Answer;
    getcontext(&fiber.context);
    fiber.context.uc_stack = {fiber.stack.get(), 0, Fiber::kStackBytes};
    makecontext(
        &fiber.context, [] { Fiber::current->entry(Fiber::current), Answer(Fiber::current, kEnd); },
        0);
  }
  RunGroup(fibers, {{static_cast<size_t>(kernel.threads), kWarpSize, 1}}, backwards);
}

// As on a GPU, only the blocks of a kernel that says so are sure to run at once.
void Launch(const GridKernel& kernel, RunnelEntry entry, std::span<const int64_t> parameters,
            bool backwards) {
  const int together = kernel.sync == GridKernel::Sync::kNone ? 1 : kernel.blocks;
  std::vector<Fiber> fibers(static_cast<size_t>(together) * kernel.threads);
  for (int block = 0; block < kernel.blocks; block += together)
    RunBlocks(fibers, backwards ? kernel.blocks - together - block : block, kernel, entry,
              parameters, backwards);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const void>> LoadSimulatedKernel(const schedule::Statement& kernel,
                                                                const schedule::GridProgram& grid) {
  ASSIGN_OR_RETURN(
      const std::string object,
      Translate(BackendOf(Machine::Baseline()), LLVMObjectFile, [&](LLVMModuleRef module) {
        LLVMContextRef context = LLVMGetModuleContext(module);
        LLVMTypeRef call = LLVMPointerTypeInContext(context, 0);
        Function f(module, kEntryName,
                   LLVMFunctionType(LLVMVoidTypeInContext(context), &call, 1, 0));
        HostDialect dialect(f, grid.program);
        EmitKernel(kernel, grid, dialect, f);
        LLVMBuildRetVoid(f.builder());
      }));
  ASSIGN_OR_RETURN(const LoadedCode code, LoadObjectFile(object));
  // About half of all kernels run their last thread first.
  const bool backwards = object.size() / 8 % 2 == 0;
  return std::make_shared<gpu::HostKernel>(
      [code, launch = grid.kernels[kernel.site], backwards](std::span<const int64_t> parameters) {
        Launch(launch, code.entry, parameters, backwards);
      });
}

}  // namespace runnel::codegen
