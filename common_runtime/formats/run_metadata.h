#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_RUN_METADATA_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_RUN_METADATA_H_

#include <chrono>
#include <span>
#include <string>

namespace runnel {

// One execution of one node.
struct NodeTiming {
  std::string device;
  std::string name;
  std::string label;  // "name = Op(input, input)".
  std::chrono::system_clock::time_point start;
  std::chrono::nanoseconds duration{0};
};

// Serializes a RunMetadata that has `timings` as its step statistics.
std::string SerializeRunMetadata(std::span<const NodeTiming> timings);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_RUN_METADATA_H_
