#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_SEEDING_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_SEEDING_H_

#include <cstdint>
#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// This attribute tells apart the random streams of nodes that have the same seeds. The legalizer
// derives it from the node's name and the calls that lead to the node, so it is the same in every
// plan.
inline constexpr std::string_view kSiteAttr = "_site";

// Seeding says where an op's random bits come from, and is the plan of every op that draws any.
struct Seeding {
  enum class Source : uint8_t {
    kOwnStream,   // The attributes seed and seed2, and how much the node has drawn so far.
    kSeed,        // An input of two integers.
    kKeyCounter,  // The inputs key, counter and alg.
    kVariable,    // The inputs resource and algorithm.
    kEntropy,
  };

  Source source = Source::kOwnStream;
  int first_input = 0;
};

// The values of the inputs alg and algorithm.
enum class RandomAlgorithm : uint8_t { kPhilox = 1, kThreeFry = 2, kAutomatic = 3 };

// Gives `op` the attributes, the effect and the checks that go with `seeding`.
OpDef& Seeded(OpDef& op, Seeding seeding);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_SEEDING_H_
