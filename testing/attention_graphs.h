#ifndef RUNNEL_TESTING_ATTENTION_GRAPHS_H_
#define RUNNEL_TESTING_ATTENTION_GRAPHS_H_

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

struct AttentionSizes {
  int64_t batch, heads, queries, keys, depth;
};

// Attention in the ways that libraries spell it, as graphs in the notation of graph_text.h. Each
// takes the inputs of RandomAttentionInputs, of any sizes.
struct AttentionGraph {
  std::string name;
  std::string text;
};
std::vector<AttentionGraph> AttentionGraphs();

// Queries, keys and values as [batch, position, head, depth], and a mask of ones and zeros as
// [batch, key].
std::vector<Tensor> RandomAttentionInputs(const AttentionSizes& sizes, std::mt19937& random);

// A loop that joins a key and a value to its cache on each of `n` iterations. It takes a query of
// [batch, head, 1, depth], the first keys and values as [2, batch, head, position, depth], and `n`,
// and returns the last query and the cache.
std::string GrowingCacheGraph();

}  // namespace runnel

#endif  // RUNNEL_TESTING_ATTENTION_GRAPHS_H_
