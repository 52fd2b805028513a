#include "compiler/jit/native_module.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

#include "compiler/codegen/program_key.h"
#include "compiler/schedule/assign_buffers.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/buffer_pool.h"
#include "framework/weights/code_cache.h"

namespace runnel::jit {

using schedule::Buffer;

namespace {

// In a code cache each object file follows its size.
std::string JoinObjects(std::span<const std::string> objects) {
  std::string joined;
  for (const std::string& object : objects) {
    const size_t size = object.size();
    joined.append(reinterpret_cast<const char*>(&size), sizeof(size)).append(object);
  }
  return joined;
}

std::vector<std::string> SplitObjects(std::string_view joined) {
  std::vector<std::string> objects;
  for (size_t size = 0; !joined.empty(); joined.remove_prefix(sizeof(size) + size)) {
    std::memcpy(&size, joined.data(), sizeof(size));
    objects.emplace_back(joined.substr(sizeof(size), size));
  }
  return objects;
}

}  // namespace

NativeModuleBuilder::NativeModuleBuilder(schedule::Program program, int workers,
                                         codegen::Machine machine, CodeCache* cache)
    : program_(std::move(program)), workers_(workers), machine_(std::move(machine)), cache_(cache) {
  if (cache_ == nullptr) return;
  key_ = "code " + codegen::KeyOf(program_, machine_, workers_);
  if (const std::optional<CodeCache::Entry> entry = cache_->Find(key_))
    objects_ = SplitObjects(entry->note);
}

absl::Status NativeModuleBuilder::CompileNextRoutine() {
  const tracing::Span span(tracing::Kind::kCompile, "generate code");
  ASSIGN_OR_RETURN(std::string object,
                   codegen::GenerateRoutine(program_, static_cast<int>(objects_.size()), machine_,
                                            machine_.TargetFor(workers_)));
  objects_.push_back(std::move(object));
  if (cache_ != nullptr && can_link()) cache_->Add(key_, JoinObjects(objects_));
  return absl::OkStatus();
}

absl::StatusOr<NativeModule> NativeModuleBuilder::Link() && {
  ASSIGN_OR_RETURN(codegen::LoadedCode code, codegen::LoadObjectFiles(objects_));
  program_.body.clear();
  return NativeModule{std::move(program_), std::move(code), workers_};
}

NativeCaller::NativeCaller(const NativeModule& module, ir::Library* library)
    : RunnelCall(), module_(module), library_(library), spans_(module.program.loops.size()) {
  for (const Buffer& buffer : module.program.buffers)
    table_.push_back(const_cast<void*>(buffer.literal.data()));
  buffers = table_.data();
  parallel_for = [](RunnelCall* call, RunnelTask task, int64_t count) {
    auto& self = *static_cast<NativeCaller*>(call);
    ++self.forks_;
    self.run_->workers->Run(count, [=](int64_t index, int worker) { task(call, index, worker); });
  };
  call_library = [](RunnelCall* call, int32_t site) -> int32_t {
    auto& self = *static_cast<NativeCaller*>(call);
    // No exception can unwind through generated code.
    try {
      self.stop_ = self.CallLibrary(self.module_.program.sites[site]);
    } catch (...) {
      self.stop_ = absl::Status(absl::StatusCode::kAborted, "");
    }
    return self.stop_.ok() ? 0 : 1;
  };
  poll = [](RunnelCall* call) -> int32_t {
    auto& self = *static_cast<NativeCaller*>(call);
    self.stop_ = self.run_->limits.Check();
    return self.stop_.ok() ? 0 : 1;
  };
  end_span = EndSpan;
}

void NativeCaller::BeginSpan(RunnelCall* call, int32_t loop, int32_t part) {
  auto& self = *static_cast<NativeCaller*>(call);
  std::optional<tracing::Span>& span = self.spans_[loop][part];
  if (part == kRunnelWholeLoop) {
    span.emplace(tracing::Kind::kLoop, self.module_.program.loops[loop]);
  } else {
    span.emplace(tracing::Kind::kIteration, part == kRunnelCondition ? "condition" : "body");
  }
}

void NativeCaller::EndSpan(RunnelCall* call, int32_t loop, int32_t part, int64_t iterations) {
  std::optional<tracing::Span>& span = static_cast<NativeCaller*>(call)->spans_[loop][part];
  if (part == kRunnelWholeLoop) span->set_iterations(iterations);
  span.reset();
}

void NativeCaller::LayOut(std::span<const int64_t> symbol_values) {
  const schedule::Program& program = module_.program;
  laid_out_for_.assign(symbol_values.begin(), symbol_values.end());
  slot_offsets_ = schedule::SlotOffsets(program, symbol_values, module_.workers);
  result_shapes_.clear();
  for (const ir::Type& type : program.result_types)
    result_shapes_.push_back(type.ShapeAt(symbol_values));
  arena_ = nullptr;
}

absl::Status NativeCaller::CallLibrary(const schedule::CallSite& site) {
  if (run_->limits.any()) RETURN_IF_ERROR(run_->limits.Check());
  library_tensors_.clear();
  for (size_t i = 0; i < site.buffers.size(); ++i)
    library_tensors_.push_back(Tensor::Borrow(
        site.types[i].dtype, site.types[i].ShapeAt(laid_out_for_), table_[site.buffers[i]]));
  return library_->Call(site.callee, std::span(library_tensors_).first(site.operands),
                        std::span(library_tensors_).subspan(site.operands));
}

absl::Status NativeCaller::Call(RunContext& run, std::span<const int64_t> symbol_values,
                                std::span<const void* const> arguments, std::span<Tensor> results) {
  const schedule::Program& program = module_.program;
  if (slot_offsets_.empty() || !std::ranges::equal(symbol_values, laid_out_for_))
    LayOut(symbol_values);
  Scratch arena(*run.buffers);
  if (program.slots > 0) RETURN_IF_ERROR(arena.Allocate(DataType::kUint8, {slot_offsets_.back()}));
  if (std::exchange(arena_, arena->data()) != arena->data()) {
    for (size_t i = 0; i < table_.size(); ++i) {
      if (program.buffers[i].slot >= 0)
        table_[i] = arena->data<char>() + slot_offsets_[program.buffers[i].slot];
    }
  }
  for (size_t i = 0; i < arguments.size(); ++i)
    table_[program.arguments[i]] = const_cast<void*>(arguments[i]);
  for (size_t i = 0; i < results.size(); ++i) {
    ASSIGN_OR_RETURN(results[i],
                     run.buffers->Allocate(program.result_types[i].dtype, result_shapes_[i]));
    table_[program.results[i]] = results[i].data();
  }
  run_ = &run;
  forks_ = 0;
  symbols = laid_out_for_.data();
  begin_span = tracing::IsRecorded(tracing::Kind::kLoop) ? BeginSpan : nullptr;
  if (module_.code.entry(this) == 0) return absl::OkStatus();
  // The spans that the code has left open end from the innermost, which has the highest number.
  for (auto& parts : std::views::reverse(spans_)) {
    for (std::optional<tracing::Span>& span : std::views::reverse(parts)) span.reset();
  }
  return stop_.ok() ? absl::AbortedError("a check has failed")
                    : std::exchange(stop_, absl::OkStatus());
}

}  // namespace runnel::jit
