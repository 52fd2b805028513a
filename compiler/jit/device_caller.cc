#include "compiler/jit/device_caller.h"

#include <algorithm>
#include <set>

#include "compiler/schedule/assign_buffers.h"
#include "framework/base/errors.h"
#include "framework/execution/buffer_pool.h"
#include "framework/memory/device_memory.h"
#include "framework/weights/device_form.h"
#include "framework/weights/weight_store.h"

namespace runnel::jit {

using schedule::ControlWords;
using schedule::Statement;

DeviceCaller::DeviceCaller(const DeviceModule& module, ir::Library* library, size_t variables)
    : module_(module),
      program_(module.grid.program),
      library_(library),
      values_(variables),
      addresses_(program_.buffers.size()) {}

absl::Status DeviceCaller::Call(RunContext& run, std::span<const int64_t> symbols,
                                std::span<const Tensor* const> arguments,
                                std::span<Tensor> results) {
  if (slot_offsets_.empty() || !std::ranges::equal(symbols, symbols_)) {
    symbols_.assign(symbols.begin(), symbols.end());
    slot_offsets_ = schedule::SlotOffsets(program_, symbols, /*workers=*/1);
  }
  stream_ = run.stream;
  absl::Status status = Run(run, arguments, results);
  if (!status.ok()) stream_->Recover();
  // Memory that goes back in the opposite order has the same addresses in the next call.
  while (!memory_.empty()) memory_.pop_back();
  return status;
}

absl::Status DeviceCaller::FetchConstants(RunContext& run) {
  std::set<int> used;
  for (const schedule::GridKernel& kernel : module_.grid.kernels)
    used.insert(kernel.buffers.begin(), kernel.buffers.end());
  schedule::ForEachStatement(program_.body, [&](const Statement& statement) {
    for (const schedule::Store& matmul : statement.nest.stores) {
      for (const schedule::ExprRef& factor : matmul.value->operands) used.insert(factor->buffer);
    }
    for (size_t i = 0; i < statement.reads.size(); ++i) {
      if (statement.kind != Statement::Kind::kCall ||
          module_.operand_memories[statement.site][i] != Memory::kHost)
        used.insert(statement.reads[i]);
    }
  });
  constants_.clear();
  weights_.clear();
  for (const int buffer : used) {
    const schedule::Buffer& constant = program_.buffers[buffer];
    if (constant.constant_bytes() == 0) continue;
    weights_.push_back(run.weights->Intern(
        constant.weight != nullptr ? constant.weight : std::make_shared<Weight>(constant.literal)));
    ASSIGN_OR_RETURN(constants_.emplace_back(), GetDeviceForm(*weights_.back(), *stream_));
    addresses_[buffer] = constants_.back().data();
  }
  has_constants_ = true;
  return absl::OkStatus();
}

absl::StatusOr<void*> DeviceCaller::Allocate(size_t bytes) {
  ASSIGN_OR_RETURN(
      memory_.emplace_back(),
      Tensor::Allocate(DataType::kUint8, {static_cast<int64_t>(bytes)}, stream_->allocator()));
  return memory_.back().data();
}

absl::StatusOr<Tensor> DeviceCaller::NextValueOf(size_t variable, DataType dtype,
                                                 const Shape& shape) {
  // One is the variable's present value, and the call writes the other.
  constexpr size_t kMostKept = 2;
  std::vector<Tensor>& kept = values_[variable];
  const auto spare = std::ranges::find_if(
      kept, [&](const Tensor& value) { return value.is_exclusive() && value.shape() == shape; });
  if (spare != kept.end()) return *spare;
  if (kept.size() == kMostKept) kept.erase(kept.begin());
  ASSIGN_OR_RETURN(Tensor value, Tensor::Allocate(dtype, shape, stream_->memory()->lasting()));
  return kept.emplace_back(std::move(value));
}

absl::Status DeviceCaller::Run(RunContext& run, std::span<const Tensor* const> arguments,
                               std::span<Tensor> results) {
  if (!has_constants_) RETURN_IF_ERROR(FetchConstants(run));
  const size_t control_bytes = module_.grid.control_words * sizeof(int64_t);
  ASSIGN_OR_RETURN(void* const arena, Allocate(slot_offsets_.back() + control_bytes));
  for (size_t i = 0; i < addresses_.size(); ++i) {
    if (const int slot = program_.buffers[i].slot; slot >= 0)
      addresses_[i] = static_cast<char*>(arena) + slot_offsets_[slot];
  }
  control_words_ = static_cast<int64_t*>(arena) + slot_offsets_.back() / sizeof(int64_t);
  stream_->CopyOnDevice({{{nullptr, control_words_, control_bytes}}});

  for (size_t i = 0; i < arguments.size(); ++i) {
    const Tensor& argument = *arguments[i];
    void*& address = addresses_[program_.arguments[i]] = const_cast<void*>(argument.data());
    if (!argument.host_accessible()) continue;
    ASSIGN_OR_RETURN(address, Allocate(argument.byte_size()));
    RETURN_IF_ERROR(stream_->CopyToDevice(argument.data(), address, argument.byte_size()));
  }

  int64_t failure = 0;
  std::vector<Stream::Piece> fetches;
  if (control_bytes > 0)
    fetches.push_back({control_words_ + ControlWords::kFailure, &failure, sizeof(failure)});
  const size_t first_variable = results.size() - values_.size();
  for (size_t i = 0; i < results.size(); ++i) {
    const DataType dtype = program_.result_types[i].dtype;
    const Shape shape = program_.result_types[i].ShapeAt(symbols_);
    ASSIGN_OR_RETURN(const size_t bytes, TensorBytes(dtype, shape));
    void*& address = addresses_[program_.results[i]];
    if (i >= first_variable && bytes >= kLeastResidentBytes) {
      ASSIGN_OR_RETURN(results[i], NextValueOf(i - first_variable, dtype, shape));
      address = results[i].data();
      continue;
    }
    ASSIGN_OR_RETURN(results[i], run.buffers->Allocate(dtype, shape));
    ASSIGN_OR_RETURN(address, Allocate(bytes));
    fetches.push_back({address, results[i].data(), bytes});
  }

  RETURN_IF_ERROR(Queue(program_.body));
  RETURN_IF_ERROR(stream_->CopyToHost(fetches));
  RETURN_IF_ERROR(stream_->Wait());
  return failure == 0 ? absl::OkStatus() : absl::AbortedError("a check has failed");
}

absl::Status DeviceCaller::Queue(const schedule::Statements& block) {
  using enum Statement::Kind;
  for (const Statement& statement : block) {
    if (statement.kind == kKernel) {
      Launch(statement.site);
    } else if (statement.kind == kCall) {
      RETURN_IF_ERROR(CallLibrary(statement));
    } else if (statement.kind == kNest) {
      RETURN_IF_ERROR(Multiply(statement.nest));
    } else {
      // A branch has no test, and a loop repeats its test after its body.
      const schedule::Statements &test = statement.blocks[0], &body = statement.blocks[1];
      RETURN_IF_ERROR(Queue(test));
      const Stream::Condition condition = {static_cast<const bool*>(addresses_[statement.reads[0]]),
                                           control_words_ + ControlWords::kFailure,
                                           statement.kind == kWhile};
      RETURN_IF_ERROR(stream_->RunIf(condition, [&]() -> absl::Status {
        RETURN_IF_ERROR(Queue(body));
        return Queue(test);
      }));
    }
  }
  return absl::OkStatus();
}

void DeviceCaller::Launch(int number) {
  const auto word = [](const void* address) { return reinterpret_cast<intptr_t>(address); };
  parameters_ = {word(control_words_), word(stream_->stop_flag())};
  parameters_.insert(parameters_.end(), symbols_.begin(), symbols_.end());
  for (const int buffer : module_.grid.kernels[number].buffers)
    parameters_.push_back(word(addresses_[buffer]));
  stream_->Launch(module_.kernels[number], parameters_);
}

absl::Status DeviceCaller::Multiply(const schedule::Nest& nest) {
  const schedule::Expr& dot = *nest.stores[0].value;
  const size_t rows = nest.dims.size() - 2, columns = rows + 1, terms = rows + 2;
  const bool has_batch = rows > 0;
  const auto at = [&](const ir::Dim& dim) { return dim.Evaluate(symbols_); };
  const auto operand = [&](const schedule::Expr& view, size_t down,
                           size_t across) -> Stream::MatMul::Operand {
    const auto& [offset, strides] = view.layout;
    return {
        static_cast<const char*>(addresses_[view.buffer]) + at(offset) * ElementSize(view.dtype),
        has_batch ? at(strides[0]) : 0, at(strides[down]), at(strides[across])};
  };
  return stream_->Multiply(
      {dot.operands[0]->dtype, has_batch ? at(nest.dims[0]) : 1, at(nest.dims[rows]),
       at(nest.dims[columns]), at(dot.axes[0]), operand(*dot.operands[0], rows, terms),
       operand(*dot.operands[1], terms, columns), addresses_[nest.stores[0].place->buffer]});
}

absl::Status DeviceCaller::CallLibrary(const Statement& call) {
  const schedule::CallSite& site = program_.sites[call.site];
  std::vector<Tensor> tensors;
  const auto lend = [&](const void* data) {
    const ir::Type& type = site.types[tensors.size()];
    tensors.push_back(Tensor::Borrow(type.dtype, type.ShapeAt(symbols_), data));
  };
  for (const int buffer : call.reads) {
    const bool is_on_host = module_.operand_memories[call.site][tensors.size()] == Memory::kHost;
    const schedule::Buffer& operand = program_.buffers[buffer];
    if (is_on_host && !operand.literal.has_value())
      return absl::AbortedError("an operand on the host has no plain elements");
    lend(is_on_host ? operand.literal.data() : addresses_[buffer]);
  }
  for (const int buffer : call.writes) lend(addresses_[buffer]);
  return library_->Call(site.callee, std::span(tensors).first(site.operands),
                        std::span(tensors).subspan(site.operands));
}

}  // namespace runnel::jit
