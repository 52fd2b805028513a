#ifndef RUNNEL_TOOLS_FUZZ_MODEL_TARGETS_H_
#define RUNNEL_TOOLS_FUZZ_MODEL_TARGETS_H_

#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// Each of these reads the parts of a model from the bytes, and then runs it.
bool AcceptsForest(std::string_view bytes);
bool AcceptsScannIndex(std::string_view bytes);

std::vector<std::string> ForestSeeds();
std::vector<std::string> ScannIndexSeeds();

}  // namespace runnel

#endif  // RUNNEL_TOOLS_FUZZ_MODEL_TARGETS_H_
