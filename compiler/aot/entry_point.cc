#include "compiler/aot/entry_point.h"

#include <utility>

#include "compiler/lowering/lower.h"
#include "compiler/passes/pipeline.h"
#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/pipeline.h"
#include "framework/base/errors.h"

namespace runnel::aot {
namespace {

using schedule::Buffer;

// Lowers the plan for code that runs without the executor. The code may assume nothing about an
// input's elements, and must write every result itself.
absl::StatusOr<ir::Module> LowerWhole(const Plan& plan, const Request& request,
                                      const std::vector<Shape>& input_shapes) {
  if (const auto variables = lowering::FindVariables(plan); !variables.empty())
    return Unimplemented(
        "variable '%s' is not a constant, since the model writes it or never sets it",
        variables.front().name);
  lowering::Signature signature;
  for (size_t i = 0; i < input_shapes.size(); ++i) {
    if (!ir::kNativeValueTypes.contains(request.input_types[i]))
      return Unimplemented("input '%s' is %v", request.input_keys[i], request.input_types[i]);
    signature.arguments.push_back(
        {request.input_types[i], {input_shapes[i].dims().begin(), input_shapes[i].dims().end()}});
  }
  const Step* culprit = nullptr;
  ASSIGN_OR_RETURN(lowering::Lowered lowered, lowering::Lower(plan, {}, std::move(signature),
                                                              &culprit, {.stands_alone = true}));
  ir::Block& body = lowered.module.body;
  for (int i = 0; i < std::ssize(lowered.results); ++i) {
    const std::optional<lowering::Opaque>& source = lowered.results[i];
    if (!source.has_value()) continue;
    if (source->argument < 0)
      return Unimplemented("output '%s' is %v", request.output_keys[i], source->constant.dtype());
    body.yields.insert(body.yields.begin() + i, body.parameters[source->argument].get());
  }
  for (size_t i = 0; i < body.yields.size(); ++i) {
    if (!ir::kNativeValueTypes.contains(body.yields[i]->type.dtype))
      return Unimplemented("output '%s' is %v", request.output_keys[i], body.yields[i]->type.dtype);
  }
  return std::move(lowered.module);
}

void LayOut(EntryPoint& entry_point, Weights& weights) {
  const schedule::Program& program = entry_point.program;
  const std::vector<int64_t> starts = schedule::SlotOffsets(program, {}, /*workers=*/1);
  entry_point.arena_bytes = starts.back();
  for (int i = 0; i < std::ssize(program.buffers); ++i) {
    const Buffer& buffer = program.buffers[i];
    if (buffer.kind == Buffer::Kind::kConstant)
      entry_point.places.push_back({i, true, weights.Add(buffer.literal)});
    if (buffer.slot >= 0) entry_point.places.push_back({i, false, starts[buffer.slot]});
  }
}

}  // namespace

int64_t Weights::Add(const Tensor& constant) {
  const int64_t end = RoundUp(std::ssize(bytes_), kBufferAlignment);
  const auto [entry, is_new] = offsets_.try_emplace(constant.bytes(), end);
  if (is_new) {
    added_.push_back(constant);
    bytes_.resize(end);
    bytes_ += entry->first;
  }
  return entry->second;
}

absl::StatusOr<EntryPoint> MakeEntryPoint(const Plan& plan, const Request& request,
                                          const std::vector<Shape>& input_shapes,
                                          const schedule::Target& target, Weights& weights) {
  ASSIGN_OR_RETURN(ir::Module module, LowerWhole(plan, request, input_shapes));
  RETURN_IF_ERROR(ir::Optimize(module));
  EntryPoint entry_point;
  ASSIGN_OR_RETURN(entry_point.program, schedule::Schedule(module, target));
  const schedule::Program& program = entry_point.program;
  for (size_t i = 0; i < input_shapes.size(); ++i)
    entry_point.arguments.push_back(
        {request.input_types[i], input_shapes[i], program.arguments[i]});
  for (size_t i = 0; i < program.results.size(); ++i)
    entry_point.arguments.push_back(
        {program.result_types[i].dtype, program.result_types[i].ShapeAt({}), program.results[i]});
  LayOut(entry_point, weights);
  return entry_point;
}

}  // namespace runnel::aot
