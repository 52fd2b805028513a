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

// Collects the constants of all of a class's entry points in one array of bytes, each stored once.
class Weights {
 public:
  // Returns the constant's offset in bytes().
  int64_t Add(const Tensor& constant);
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::vector<Tensor> added_;  // These tensors own the bytes that the keys of `offsets_` view.
  absl::flat_hash_map<std::string_view, int64_t> offsets_;
};

// A plan scheduled for one list of input shapes, with its memory laid out. It becomes one function
// in the object file.
struct EntryPoint {
  struct Place {
    int buffer;
    bool is_weight;  // A buffer that is not a weight lies in the arena.
    int64_t offset;
  };
  struct Argument {
    DataType dtype;
    Shape shape;
    int buffer;
  };

  schedule::Program program;
  std::vector<Argument> arguments;  // The inputs come first, and then the outputs.
  std::vector<Place> places;
  int64_t arena_bytes = 0;
};

absl::StatusOr<EntryPoint> MakeEntryPoint(const Plan& plan, const Request& request,
                                          const std::vector<Shape>& input_shapes,
                                          const schedule::Target& target, Weights& weights);

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_ENTRY_POINT_H_
