#include "compiler/jit/device_module.h"

#include <cstring>

#include "compiler/codegen/ptx.h"
#include "compiler/schedule/grid_pipeline.h"
#include "framework/buffer_pool.h"
#include "framework/errors.h"
#include "framework/resident_weights.h"
#include "framework/stream.h"

namespace runnel::jit {

using schedule::Space;

absl::StatusOr<DeviceModule> DeviceModule::Compile(const ir::Module& module,
                                                   const Accelerator& accelerator) {
  if (schedule::kGlobalSpaces + module.symbols.size() > DeviceCode::kMaxParameters)
    return Unimplemented("too many sizes vary for a kernel on the GPU");
  const std::string name = "runnel_region";
  ASSIGN_OR_RETURN(schedule::GridProgram grid,
                   schedule::ScheduleForGrid(module, {.blocks = accelerator.processors()}));
  ASSIGN_OR_RETURN(const std::string ptx, codegen::GeneratePtx(grid, name));
  ASSIGN_OR_RETURN(std::shared_ptr<const DeviceCode> code, accelerator.Load(ptx, name));
  grid.program.body.clear();
  return DeviceModule(std::move(grid), std::move(code));
}

absl::Status DeviceModule::Call(RunContext& run, std::span<const int64_t> symbols,
                                std::span<const void* const> arguments,
                                std::span<Tensor> results) const {
  const schedule::Program& program = grid_.program;
  Stream& stream = *run.stream;
  const auto allocate = [&](Space space) {
    return Tensor::Allocate(DataType::kUint8, {grid_.BytesOf(space).Evaluate(symbols)},
                            stream.allocator());
  };
  const auto offset_of = [&](int buffer) { return grid_.homes[buffer].offset.Evaluate(symbols); };
  ASSIGN_OR_RETURN(const Tensor constants, run.weights->Get(grid_.constants, stream));
  ASSIGN_OR_RETURN(Tensor inputs, allocate(Space::kInputs));
  ASSIGN_OR_RETURN(Tensor outputs, allocate(Space::kOutputs));
  ASSIGN_OR_RETURN(Tensor arena, allocate(Space::kArena));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const schedule::Buffer& buffer = program.buffers[program.arguments[i]];
    RETURN_IF_ERROR(stream.CopyToDevice(arguments[i],
                                        inputs.data<char>() + offset_of(program.arguments[i]),
                                        buffer.size.Evaluate(symbols) * ElementSize(buffer.dtype)));
  }
  stream.CopyOnDevice(
      {{{nullptr, outputs.data(), sizeof(int64_t)}, {nullptr, arena.data(), sizeof(int64_t)}}});

  std::vector<int64_t> parameters;
  for (const Tensor* space :
       std::initializer_list<const Tensor*>{&constants, &inputs, &outputs, &arena})
    parameters.push_back(reinterpret_cast<intptr_t>(space->data()));
  parameters.insert(parameters.end(), symbols.begin(), symbols.end());
  stream.LaunchTogether(*code_, grid_.blocks, grid_.threads, parameters);

  Scratch fetched(*run.buffers);
  RETURN_IF_ERROR(fetched.Allocate(DataType::kUint8, outputs.shape()));
  RETURN_IF_ERROR(stream.CopyToHost(outputs.data(), fetched->data(), outputs.byte_size()));
  if (*fetched->data<int64_t>() != 0) return absl::AbortedError("a check has failed");
  for (size_t i = 0; i < results.size(); ++i) {
    ASSIGN_OR_RETURN(results[i], run.buffers->Allocate(program.result_types[i].dtype,
                                                       program.result_types[i].ShapeAt(symbols)));
    std::memcpy(results[i].data(), fetched->data<char>() + offset_of(program.results[i]),
                results[i].byte_size());
  }
  return absl::OkStatus();
}

}  // namespace runnel::jit
