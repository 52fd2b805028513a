#ifndef RUNNEL_TESTING_RANDOM_LIST_GRAPH_H_
#define RUNNEL_TESTING_RANDOM_LIST_GRAPH_H_

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

enum class ListKind : uint8_t { kTensorList, kTensorArray };

// A graph in the notation of graph_text.h that writes and reads one list in a fixed order, in
// nested branches and loops. About half of its calls break one of the list's rules.
std::string RandomListGraph(ListKind kind, std::mt19937& random);

std::vector<Tensor> RandomListGraphInputs(std::mt19937& random);

}  // namespace runnel

#endif  // RUNNEL_TESTING_RANDOM_LIST_GRAPH_H_
