#ifndef RUNNEL_COMPILER_AOT_ENTRY_POINT_H_
#define RUNNEL_COMPILER_AOT_ENTRY_POINT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "common_runtime/executor/plan.h"
#include "compiler/aot/request.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::aot {

// The constants of all entry_points, each stored once.
class Weights {
 public:
  // Returns its offset.
  int64_t Add(const Tensor& constant);
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::vector<Tensor> added_;  // The next views their bytes.
  absl::flat_hash_map<std::string_view, int64_t> offsets_;
};

// A plan for one list of input shapes, with its memory laid out.
struct EntryPoint {
  struct Place {
    int buffer;
    bool is_weight;  // Otherwise it is in the arena.
    int64_t offset;
  };
  struct Argument {
    DataType dtype;
    Shape shape;
    int buffer;
  };

  schedule::Program program;
  std::vector<Argument> arguments;  // The inputs, and then the outputs.
  std::vector<Place> places;
  int64_t arena_bytes = 0;
};

absl::StatusOr<EntryPoint> MakeEntryPoint(const Plan& plan, const Request& request,
                                          const std::vector<Shape>& input_shapes,
                                          const schedule::Target& target, Weights& weights);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_ENTRY_POINT_H_
