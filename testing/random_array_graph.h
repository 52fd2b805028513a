#ifndef RUNNEL_TESTING_RANDOM_ARRAY_GRAPH_H_
#define RUNNEL_TESTING_RANDOM_ARRAY_GRAPH_H_

#include <random>
#include <string>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

// A graph in the notation of graph_text.h over arrays of many shapes: broadcasts, reductions,
// matmuls, slices, gathers and scatters, within branches and loops over lists. A few have an index
// that is out of range for some inputs.
class RandomArrayGraph {
 public:
  explicit RandomArrayGraph(std::mt19937& random);

  const std::string& text() const { return text_; }
  // The first axis of the inputs is `batch` long, which is at least 1.
  std::vector<Tensor> Inputs(int64_t batch, std::mt19937& random) const;

 private:
  std::string text_;
  std::vector<int64_t> row_;
};

}  // namespace runnel

#endif  // RUNNEL_TESTING_RANDOM_ARRAY_GRAPH_H_
