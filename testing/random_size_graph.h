#ifndef RUNNEL_TESTING_RANDOM_SIZE_GRAPH_H_
#define RUNNEL_TESTING_RANDOM_SIZE_GRAPH_H_

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

// A graph in the notation of graph_text.h whose sizes are formulas in the shapes and the integers
// that it is fed: sums, differences, products, quotients and extremes. So one size may shrink as
// another grows, or reach 0. Some calls fail, with a negative size or shapes that do not fit.
class RandomSizeGraph {
 public:
  explicit RandomSizeGraph(std::mt19937& random);

  const std::string& text() const { return text_; }
  // The inputs of the next call in a sequence. Each size and integer stays, moves by a little,
  // jumps, takes the value of another, or becomes 0 or 1.
  std::vector<Tensor> NextInputs(std::mt19937& random);

 private:
  std::string text_;
  std::array<int32_t, 6> numbers_ = {};  // The two integers, and the sizes of the two matrices.
  std::array<bool, 6> varies_ = {};
};

}  // namespace runnel

#endif  // RUNNEL_TESTING_RANDOM_SIZE_GRAPH_H_
