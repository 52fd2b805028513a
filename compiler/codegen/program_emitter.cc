#include "compiler/codegen/program_emitter.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compiler/codegen/call_memory.h"
#include "compiler/codegen/element_emitter.h"
#include "compiler/codegen/matmul_emitter.h"
#include "compiler/runtime/call.h"
#include "compiler/schedule/nest.h"

namespace runnel::codegen {
namespace {

using schedule::Nest;
using schedule::Statement;
using Kind = Statement::Kind;

class NestEmitter {
 public:
  NestEmitter(const Nest& nest, Memory& memory, const schedule::Target& target)
      : nest_(nest), memory_(memory), target_(target) {
    for (const ir::Dim& dim : nest.dims)
      ranges_.push_back({memory.function().Index(0), memory.Emit(dim)});
  }

  void Narrow(size_t axis, Range range) { ranges_[axis] = range; }

  void Emit() {
    ElementEmitter origin(memory_, target_);
    has_matmul_ = schedule::HasMatMul(nest_);
    lanes_ = has_matmul_ || origin.ChooseReduction(nest_) ? 1 : origin.LanesFor(nest_);
    EmitAxis(0, origin);
  }

 private:
  void EmitAxis(size_t axis, ElementEmitter point) {
    if (axis == ranges_.size()) return point.EmitStores(nest_.stores);
    for (const schedule::Store& store : nest_.stores) {
      point.Hoist(*store.value);
      for (const schedule::ExprRef& index : store.place->operands) point.Hoist(*index);
    }
    if (has_matmul_ && axis + 2 == ranges_.size())
      return EmitMatMul(nest_, point, ranges_[axis], ranges_[axis + 1], memory_, target_);
    ForVectors(ranges_[axis], axis + 1 == ranges_.size() ? lanes_ : 1,
               [&](Code at, int lanes) { EmitAxis(axis + 1, point.At(at, lanes)); });
  }

  const Nest& nest_;
  Memory& memory_;
  const schedule::Target& target_;
  std::vector<Range> ranges_;
  bool has_matmul_ = false;
  int lanes_ = 1;
};

// Emits the number of rows that each task but the last takes.
Code EmitChunk(const Statement& tasks, Memory& memory, const schedule::Target& target) {
  if (tasks.least_chunk == 0 || tasks.least_chunk >= tasks.chunk)
    return memory.function().Index(tasks.chunk);
  const Code share = (memory.Emit(tasks.rows) + (target.workers - 1)) / target.workers;
  return Select(share < tasks.least_chunk, tasks.least_chunk,
                Select(share < tasks.chunk, share, tasks.chunk));
}

LLVMValueRef EmitTask(const Statement& tasks, const schedule::Program& program,
                      const schedule::Target& target, LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef parameters[] = {LLVMPointerTypeInContext(context, 0), LLVMInt64TypeInContext(context),
                              LLVMInt64TypeInContext(context)};
  Function f(module, "task", LLVMFunctionType(LLVMVoidTypeInContext(context), parameters, 3, 0));
  LLVMSetLinkage(f.value(), LLVMInternalLinkage);
  CallMemory memory(f, program);
  const Code chunk = EmitChunk(tasks, memory, target), first = f.Parameter(1) * chunk,
             left = memory.Emit(tasks.rows) - first;
  const Code count = chunk.constant().has_value() && tasks.rows.IsMultipleOf(tasks.chunk)
                         ? chunk
                         : Select(left < chunk, left, chunk);
  memory.EnterTask(f.Parameter(2), first);
  for (const Statement& statement : tasks.blocks[0]) {
    const Code factor =
        memory.Emit(ir::ExactQuotient(statement.nest.dims[tasks.axis], tasks.rows).value());
    NestEmitter emitter(statement.nest, memory, target);
    emitter.Narrow(tasks.axis, {first * factor, count * factor});
    emitter.Emit();
  }
  LLVMBuildRetVoid(f.builder());
  return f.value();
}

std::string NameOfRoutine(int routine) {
  return routine == 0 ? kEntryName : "runnel_routine" + std::to_string(routine);
}

// Each routine has the type of a RunnelEntry.
LLVMTypeRef RoutineType(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef call = LLVMPointerTypeInContext(context, 0);
  return LLVMFunctionType(LLVMInt32TypeInContext(context), &call, 1, 0);
}

class RoutineEmitter {
 public:
  // If `defines_callees`, the routines that this one calls go into the module too.
  RoutineEmitter(const schedule::Program& program, int routine, const schedule::Target& target,
                 LLVMModuleRef module, bool defines_callees, bool is_traceable)
      : f_(module, NameOfRoutine(routine), RoutineType(module)),
        defines_callees_(defines_callees),
        is_traceable_(is_traceable),
        program_(program),
        target_(target),
        memory_(f_, program),
        status_type_(f_.TypeOf(DataType::kInt32)),
        stop_(f_.NewBlock()),
        until_poll_(f_.Index(kPollNanoseconds)) {}

  LLVMValueRef Emit(const schedule::Statements& body) {
    if (is_traceable_)
      is_traced_ = f_(LLVMBuildIsNotNull(
          f_.builder(), memory_.Member(offsetof(RunnelCall, begin_span)).value(), ""));
    EmitBlock(body);
    LLVMBuildRet(f_.builder(), LLVMConstInt(status_type_, 0, 0));
    f_.Enter(stop_);
    LLVMBuildRet(f_.builder(), LLVMConstInt(status_type_, 1, 0));
    return f_.value();
  }

 private:
  static constexpr int64_t kPollNanoseconds = 100'000;

  Code Expect(Code condition, bool expected) {
    return f_.CallIntrinsic("llvm.expect", {condition.type()},
                            {condition, f_(LLVMConstInt(condition.type(), expected, 0))});
  }

  void StopUnless(Code condition) {
    LLVMBasicBlockRef next = f_.NewBlock();
    LLVMBuildCondBr(f_.builder(), Expect(condition, true).value(), next, stop_);
    f_.Enter(next);
  }

  Code LoadScalar(int buffer) {
    return Load(memory_.Base(buffer), program_.buffers[buffer].dtype, 1);
  }

  // Emits `code` inside a span, which is recorded if `is_traced` holds when the code runs.
  void EmitSpan(std::optional<Code> is_traced, const Statement& loop, RunnelLoopPart part,
                const Variable& iterations, absl::FunctionRef<void()> code) {
    const auto tell_host = [&](size_t member, std::vector<Code> arguments) {
      if (!is_traced.has_value()) return;
      arguments.insert(arguments.begin(),
                       {f_.Parameter(0), f_(LLVMConstInt(status_type_, loop.site, 0)),
                        f_(LLVMConstInt(status_type_, part, 0))});
      f_.If(Expect(*is_traced, false), [&] {
        f_.Call(memory_.Member(member), LLVMVoidTypeInContext(f_.context()), arguments);
      });
    };
    tell_host(offsetof(RunnelCall, begin_span), {});
    const std::optional<Code> outer = std::exchange(is_traced_, is_traced);
    code();
    is_traced_ = outer;
    tell_host(offsetof(RunnelCall, end_span), {iterations.Get()});
  }

  // Whether the iteration after `iterations` others gets spans. Those take about 100 ns to record,
  // so a loop of short iterations shows only its first few. The shortest have no code for spans at
  // all, which would slow them even with tracing off.
  std::optional<Code> TracesIteration(Code iterations, double nanoseconds, bool has_inner_loop) {
    constexpr double kLeastForAny = 100, kLeastForAll = 10'000;
    constexpr int64_t kFirstFew = 8;
    if (!is_traced_.has_value() || (nanoseconds < kLeastForAny && !has_inner_loop))
      return std::nullopt;
    return nanoseconds < kLeastForAll ? *is_traced_ & (iterations < kFirstFew) : *is_traced_;
  }

  void EmitLoop(const Statement& loop) {
    double nanoseconds = 1;
    bool has_inner_loop = false;
    for (const schedule::Statements& block : loop.blocks) {
      schedule::ForEachStatement(block, [&](const Statement& statement) {
        // The loops in a routine start their count afresh each time that it is called.
        nanoseconds += statement.kind == Kind::kCall || statement.kind == Kind::kRoutine
                           ? kPollNanoseconds
                           : schedule::Nanoseconds(statement.nest, program_, target_);
        has_inner_loop |= statement.kind == Kind::kWhile;
      });
    }
    const Variable iterations(f_.Index(0));
    const auto emit_part = [&](RunnelLoopPart part, const schedule::Statements& block) {
      EmitSpan(TracesIteration(iterations.Get(), nanoseconds, has_inner_loop), loop, part,
               iterations, [&] { EmitBlock(block); });
    };
    const auto test = [&] {
      emit_part(kRunnelCondition, loop.blocks[0]);
      return LoadScalar(loop.reads[0]);
    };
    const auto body = [&] {
      emit_part(kRunnelBody, loop.blocks[1]);
      iterations.Set(iterations.Get() + 1);
      until_poll_.Set(until_poll_.Get() -
                      static_cast<int64_t>(std::min<double>(nanoseconds, kPollNanoseconds)));
      f_.If(Expect(until_poll_.Get() <= 0, false), [&] {
        StopUnless(f_.Call(memory_.Member(offsetof(RunnelCall, poll)), status_type_,
                           {f_.Parameter(0)}) == 0);
        until_poll_.Set(f_.Index(kPollNanoseconds));
      });
    };
    EmitSpan(is_traced_, loop, kRunnelWholeLoop, iterations, [&] { f_.While(test, body); });
  }

  Code CallRoutine(const Statement& routine) {
    if (!defines_callees_)
      return f_.CallExternal(NameOfRoutine(routine.site), status_type_, {f_.Parameter(0)});
    LLVMValueRef callee =
        RoutineEmitter(program_, routine.site, target_, f_.module(), true, is_traceable_)
            .Emit(routine.blocks[0]);
    LLVMSetLinkage(callee, LLVMInternalLinkage);
    return f_.Call(f_(callee), status_type_, {f_.Parameter(0)});
  }

  void EmitBlock(const schedule::Statements& block) {
    for (const Statement& statement : block) {
      if (statement.kind == Kind::kCheck) {
        StopUnless(LoadScalar(statement.reads[0]));
      } else if (statement.kind == Kind::kCall) {
        const Code site = f_(LLVMConstInt(status_type_, statement.site, 0));
        StopUnless(f_.Call(memory_.Member(offsetof(RunnelCall, call_library)), status_type_,
                           {f_.Parameter(0), site}) == 0);
      } else if (statement.kind == Kind::kRoutine) {
        StopUnless(CallRoutine(statement) == 0);
      } else if (statement.kind == Kind::kWhile) {
        EmitLoop(statement);
      } else if (statement.kind == Kind::kConditional) {
        f_.Switch(LoadScalar(statement.reads[0]), statement.blocks.size(),
                  [&](size_t branch) { EmitBlock(statement.blocks[branch]); });
      } else if (statement.kind == Kind::kParallel) {
        const Code task = f_(EmitTask(statement, program_, target_, f_.module())),
                   chunk = EmitChunk(statement, memory_, target_),
                   count = (memory_.Emit(statement.rows) + chunk - 1) / chunk;
        f_.Call(memory_.Member(offsetof(RunnelCall, parallel_for)),
                LLVMVoidTypeInContext(f_.context()), {f_.Parameter(0), task, count});
      } else {
        NestEmitter(statement.nest, memory_, target_).Emit();
      }
    }
  }

  Function f_;
  const bool defines_callees_, is_traceable_;
  const schedule::Program& program_;
  const schedule::Target& target_;
  CallMemory memory_;
  LLVMTypeRef status_type_;
  LLVMBasicBlockRef stop_;
  Variable until_poll_;
  // Whether a loop that begins here gets a span. It is absent where none ever does.
  std::optional<Code> is_traced_;
};

}  // namespace

void EmitProgram(const schedule::Program& program, const schedule::Target& target,
                 LLVMModuleRef module, bool is_traceable) {
  RoutineEmitter(program, 0, target, module, /*defines_callees=*/true, is_traceable)
      .Emit(program.body);
}

void EmitRoutine(const schedule::Program& program, int routine, const schedule::Target& target,
                 LLVMModuleRef module) {
  const schedule::Statements* body = &program.body;
  schedule::ForEachStatement(program.body, [&](const Statement& statement) {
    if (statement.kind == Kind::kRoutine && statement.site == routine)
      body = statement.blocks.data();
  });
  RoutineEmitter(program, routine, target, module, /*defines_callees=*/false, /*is_traceable=*/true)
      .Emit(*body);
}

}  // namespace runnel::codegen
