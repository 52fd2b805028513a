#ifndef RUNNEL_TESTING_RANDOM_GRAPH_H_
#define RUNNEL_TESTING_RANDOM_GRAPH_H_

#include <random>
#include <string>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

struct RandomGraphOptions {
  // Switch, Merge and loop frames, whose nodes cannot be cut apart at will.
  bool dataflow_control = true;
  // Asserts, and divisions and gathers that fail on some inputs.
  bool failures = true;
};

// A graph in the notation of graph_text.h, with arithmetic, a variable, and nested calls, branches
// and loops. All its effects are ordered and all its conditions are on integers, so it has one
// answer.
std::string RandomGraph(std::mt19937& random, const RandomGraphOptions& options = {});

std::vector<Tensor> RandomGraphInputs(std::mt19937& random);

}  // namespace runnel

#endif  // RUNNEL_TESTING_RANDOM_GRAPH_H_
