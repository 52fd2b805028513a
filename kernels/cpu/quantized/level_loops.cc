#include "kernels/cpu/quantized/level_loops.h"

#include <vector>

#include "framework/graph/graph.h"

namespace runnel {

void AddQuantizedKernel(KernelRegistry& kernels, std::string_view op, KernelFunction function,
                        std::initializer_list<std::pair<DataType, DataType>> types) {
  kernels.AddFactory(op, [function, pairs = std::vector(types)](const Node& node) {
    std::vector<DataType> quantized = node.input_types;
    std::erase_if(quantized, [](DataType dtype) { return !kQuantizedTypes.contains(dtype); });
    const bool is_taken =
        !node.input_types.empty() &&
        std::ranges::adjacent_find(quantized, std::not_equal_to()) == quantized.end() &&
        std::ranges::count(pairs, std::pair(node.input_types[0], node.output_types[0])) > 0;
    return is_taken ? MakeKernel(function, Outputs::kAllocated) : nullptr;
  });
}

}  // namespace runnel
