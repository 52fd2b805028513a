#include "testing/loop_graphs.h"

#include <cmath>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace runnel {
namespace {

std::string RandomWeights(int64_t rows, int64_t columns) {
  std::minstd_rand random(rows);
  std::normal_distribution<float> normal(0, 1 / std::sqrt(static_cast<float>(rows)));
  std::string text = absl::StrFormat("float32[%d,%d]{", rows, columns);
  for (int64_t i = 0; i < rows * columns; ++i)
    absl::StrAppendFormat(&text, "%.3f,", normal(random));
  text.back() = '}';
  return text;
}

}  // namespace

std::string RecurrentGraph(int64_t steps, int64_t batch, int64_t units) {
  constexpr std::string_view kGraph = R"(
    function cond
      $arguments
      c = Less(i, n)
      return c
    function body
      $arguments
      one = Const int32[]{1}
      zero = Const int32[]{0}
      next = AddV2(i, one)
      w = Const $weights
      p = MatMul(h, w)
      parts = Split(one, p) num_split=2
      row = GatherV2(x, i, zero)
      gate_input = AddV2(parts, row)
      gate = Sigmoid(gate_input)
      candidate = Tanh(parts:1)
      change = Sub(candidate, h)
      gated = Mul(gate, change)
      moved = AddV2(h, gated)
      state = AddV2(moved, row)
      written = TensorListSetItem(list, i, state)
      return next, state, x, n, written
    x = Arg float32[$steps,$state]
    n = Arg int32[]
    zero = Const int32[]{0}
    steps = Const int32[]{$steps}
    shape = Const int32[2]{$state}
    start = GatherV2(x, zero, zero)
    empty = TensorListReserve(shape, steps) element_dtype=float32
    loop = While(zero, start, x, n, empty) cond=cond body=body
    all = TensorListStack(loop:4, shape) element_dtype=float32
    return loop:1, all)";
  const std::string whole = absl::StrReplaceAll(
      kGraph, {{"$arguments",
                "i = Arg int32[]\nh = Arg float32[$state]\nx = Arg float32[$steps,$state]\nn = Arg "
                "int32[]\nlist = Arg variant[]"}});
  return absl::StrReplaceAll(whole, {{"$steps", std::to_string(steps)},
                                     {"$state", absl::StrFormat("%d,%d", batch, units)},
                                     {"$weights", RandomWeights(units, 2 * units)}});
}

std::string RepeatedGraph(const std::string& type, const std::string& body) {
  constexpr std::string_view kGraph = R"(
    function cond
      count = Arg float32[]
      x = Arg $type
      limit = Arg float32[]
      c = Less(count, limit)
      return c
    function body
      count = Arg float32[]
      x = Arg $type
      limit = Arg float32[]
      step = Const float32[]{1}
      next = AddV2(count, step)
      $body
      return next, y, limit
    x = Arg $type
    limit = Arg float32[]
    any = Const int32[1]{-1}
    flat = Reshape(x, any)
    axis = Const int32[]{0}
    least = Min(flat, axis)
    loop = While(least, x, limit) cond=cond body=body
    return loop, loop:1)";
  return absl::StrReplaceAll(kGraph, {{"$type", type}, {"$body", body}});
}

}  // namespace runnel
