#include "compiler/testing/simulated_grid.h"

#include <ucontext.h>

#include <cstddef>
#include <cstring>
#include <stdexcept>

#include "compiler/codegen/call_memory.h"
#include "compiler/codegen/grid_emitter.h"
#include "compiler/codegen/loader.h"
#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/translate.h"
#include "framework/errors.h"

namespace runnel::codegen {
namespace {

using schedule::kWarpSize;
using schedule::Space;

// What a thread passes to `call_library`. At the first four it waits.
enum Request : int32_t { kWarpBarrier, kBlockBarrier, kGridBarrier, kEnd, kThread, kBlock };
// The call's buffers are the spaces up to the shared one, and then these.
enum Extra : int { kTotals = schedule::kGlobalSpaces + 1, kMailboxes };

class HostDialect final : public GridDialect {
 public:
  HostDialect(Function& f, const schedule::Program& program) : f_(f), call_(f, program) {}

  Code Start(Space space) override { return Buffer(static_cast<int>(space)); }
  Code Symbol(int index) override { return call_.Symbol(index); }
  Code Thread() override { return Ask(kThread); }
  Code Block() override { return Ask(kBlock); }
  Code WarpTotals() override { return Buffer(kTotals); }
  void Barrier(schedule::Reach reach) override {
    Ask(reach == schedule::Reach::kGrid ? kGridBarrier : kBlockBarrier);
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

  static inline Fiber* current = nullptr;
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
std::vector<char> Poisoned(int64_t bytes) { return std::vector<char>(bytes + 1, -1); }

}  // namespace

absl::StatusOr<std::vector<Tensor>> SimulateGrid(const schedule::GridProgram& grid,
                                                 std::span<const int64_t> symbols,
                                                 std::span<const Tensor> arguments) {
  ASSIGN_OR_RETURN(
      const std::string object,
      Translate({X86(), kX86Triple, "x86-64", ""}, LLVMObjectFile, [&](LLVMModuleRef module) {
        LLVMContextRef context = LLVMGetModuleContext(module);
        LLVMTypeRef call = LLVMPointerTypeInContext(context, 0);
        Function f(module, kEntryName,
                   LLVMFunctionType(LLVMVoidTypeInContext(context), &call, 1, 0));
        HostDialect dialect(f, grid.program);
        EmitGrid(grid, dialect, f);
      }));
  ASSIGN_OR_RETURN(const LoadedCode code, LoadObjectFile(object));

  const auto memory_for = [&](Space space) {
    return Poisoned(grid.BytesOf(space).Evaluate(symbols));
  };
  const auto offset_of = [&](int buffer) { return grid.homes[buffer].offset.Evaluate(symbols); };
  std::vector<char> inputs = memory_for(Space::kInputs), outputs = memory_for(Space::kOutputs),
                    arena = memory_for(Space::kArena);
  std::memset(outputs.data(), 0, sizeof(int64_t));
  for (size_t i = 0; i < arguments.size(); ++i)
    std::memcpy(inputs.data() + offset_of(grid.program.arguments[i]), arguments[i].data(),
                arguments[i].byte_size());
  std::vector<std::vector<char>> own;
  std::vector<std::vector<void*>> tables(grid.blocks);
  for (std::vector<void*>& table : tables) {
    table = {const_cast<void*>(grid.constants.data()), inputs.data(), outputs.data(), arena.data(),
             own.emplace_back(memory_for(Space::kShared)).data()};
    for (int i = 0; i < 2; ++i)
      table.push_back(own.emplace_back(Poisoned(int64_t{8} * grid.threads)).data());
  }

  std::vector<Fiber> fibers(static_cast<size_t>(grid.blocks) * grid.threads);
  for (int i = 0; i < std::ssize(fibers); ++i) {
    Fiber& fiber = fibers[i];
    fiber.thread = i % grid.threads, fiber.block = i / grid.threads, fiber.entry = code.entry;
    fiber.buffers = tables[fiber.block].data(), fiber.symbols = symbols.data(),
    fiber.call_library = Answer;
    getcontext(&fiber.context);
    fiber.context.uc_stack = {fiber.stack.get(), 0, Fiber::kStackBytes};
    makecontext(
        &fiber.context, [] { Fiber::current->entry(Fiber::current), Answer(Fiber::current, kEnd); },
        0);
  }
  RunGroup(fibers, {{static_cast<size_t>(grid.threads), kWarpSize, 1}},
           /*backwards=*/object.size() / 8 % 2 == 0);

  if (outputs[0] != 0) return absl::InvalidArgumentError("a check has failed");
  std::vector<Tensor> results;
  for (size_t i = 0; i < grid.program.results.size(); ++i) {
    const ir::Type& type = grid.program.result_types[i];
    results.push_back(Tensor::Borrow(type.dtype, type.ShapeAt(symbols),
                                     outputs.data() + offset_of(grid.program.results[i]))
                          .Copy()
                          .value());
  }
  return results;
}

}  // namespace runnel::codegen
