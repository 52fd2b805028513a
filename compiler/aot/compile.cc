#include "compiler/aot/compile.h"

#include <algorithm>
#include <map>

#include "compiler/aot/cpp_names.h"
#include "compiler/aot/entry_point.h"
#include "compiler/aot/header.h"
#include "compiler/codegen/machine_code.h"
#include "framework/base/errors.h"
#include "framework/platform/float_mode.h"

namespace runnel::aot {
namespace {

absl::StatusOr<codegen::Machine> MachineNamed(const std::string& cpu) {
  if (cpu == "x86-64" || cpu == "aarch64") return codegen::Machine{cpu, ""};
  if (cpu == "x86-64-v3") return codegen::Machine{cpu, "+avx2"};
  if (cpu == "x86-64-v4") return codegen::Machine{cpu, "+avx2,+avx512bw"};
  return InvalidArgument("the CPU is '%s', but must be x86-64, x86-64-v3, x86-64-v4 or aarch64",
                         cpu);
}

int RankOf(const EntryPoint::Argument& argument) { return argument.shape.rank(); }

}  // namespace

absl::StatusOr<Files> Compile(const Plan& plan, const Request& request) {
  // Code reaches its data by offsets of 32 bits.
  constexpr size_t kMostWeightBytes = size_t{3} << 29;
  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(const std::vector<std::string> class_parts, SplitClassName(request.cpp_class));
  ASSIGN_OR_RETURN(const codegen::Machine machine, MachineNamed(request.cpu));
  if (request.output_keys.empty()) return InvalidArgument("the signature has no outputs");
  Weights weights;
  std::vector<EntryPoint> entry_points;
  for (const std::vector<Shape>& shapes : request.input_shapes) {
    ASSIGN_OR_RETURN(entry_points.emplace_back(),
                     MakeEntryPoint(plan, request, shapes, machine.TargetFor(1), weights));
    if (!std::ranges::equal(entry_points.front().arguments, entry_points.back().arguments, {},
                            RankOf, RankOf))
      return InvalidArgument(
          "an input or output has different ranks for different shapes; compile a class for each");
  }
  if (weights.bytes().size() > kMostWeightBytes)
    return ResourceExhausted("the weights take more than 1.5 GiB");
  const Symbols symbols(class_parts);
  std::map<std::string, const schedule::Program*> programs;
  for (size_t i = 0; i < entry_points.size(); ++i)
    programs[symbols.Entry(i)] = &entry_points[i].program;
  Files files = {WriteHeader(request, symbols, entry_points), ""};
  ASSIGN_OR_RETURN(files.object,
                   codegen::GenerateLibrary(programs, symbols.weights(), weights.bytes(), machine));
  return files;
}

}  // namespace runnel::aot
