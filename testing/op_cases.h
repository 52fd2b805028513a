#ifndef RUNNEL_TESTING_OP_CASES_H_
#define RUNNEL_TESTING_OP_CASES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common_runtime/session/session_options.h"

namespace runnel {

// A small graph with TensorFlow's answer, which tools/ops/record.py has written to a file of
// testing/op_cases. Blank lines part the cases. Each is a graph in the notation of graph_text.h,
// and then some of these lines:
//
//   feed a float32[2]{1,2}     Node a is fed.
//   want float32[2]{3,4}       The next result. Without braces, only its dtype and shape are known.
//   within 0.001               Replaces the tolerance of the results' dtypes.
//   fails INVALID_ARGUMENT     There are no results.
struct OpCase {
  // Which of the graph's constants a run feeds instead, since passes and the compiler treat the two
  // differently.
  enum class Feeding : uint8_t {
    kNone,
    kFirst,  // The others are then like a model's weights.
    kData,   // All but the operands whose values set shapes.
    kAllOfUnknownShape,
  };

  // Empty if Runnel gives TensorFlow's answer, and otherwise the first difference. The run has a
  // new working folder, where it may read and write files.
  std::string Check(Feeding feeding, SessionOptions options) const;

  // Its file and line, and its graph.
  std::string Describe() const;

  std::string place, graph;
  std::vector<std::pair<std::string, std::string>> feeds;  // Nodes and their tensors.
  std::vector<std::string> results;
  std::optional<double> tolerance;
  std::string error;
};

// The names of the files, such as "math".
std::vector<std::string> OpCaseFamilies();
std::vector<OpCase> ReadOpCases(const std::string& family);

}  // namespace runnel

#endif  // RUNNEL_TESTING_OP_CASES_H_
