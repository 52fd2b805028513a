#ifndef RUNNEL_TESTING_GRADIENT_CHECK_H_
#define RUNNEL_TESTING_GRADIENT_CHECK_H_

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

// A value for each argument of a graph in the notation of graph_text.h. They must be floats of
// known shapes.
std::vector<Tensor> RandomArguments(std::string_view graph, std::mt19937& random);

// `graph` returns a loss of one element, and then its gradients with respect to the first
// arguments. Empty if those agree with finite differences at a random point; else the first that
// does not.
std::string CheckGradients(std::string_view graph);

}  // namespace runnel

#endif  // RUNNEL_TESTING_GRADIENT_CHECK_H_
