#ifndef RUNNEL_TESTING_SCANN_PARTS_H_
#define RUNNEL_TESTING_SCANN_PARTS_H_

#include <array>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

// A random index for ScaNN's ops. Nothing is trained. Instead each point is made to be just what
// its codes stand for, plus the center of its leaf if they are residuals. All are small integers,
// so every way to score them is exact, but for the rounding of tables.
struct RandomScannIndex {
  struct Sizes {
    int64_t points = 300, dimensions = 7;
    int64_t leaves = 0;  // With none, there is no partitioner.
    int codes = 0;       // For each block of two dimensions. With none, there is no codebook.
    bool residual = false;
  };

  // `config` is text.
  RandomScannIndex(std::string_view config, const Sizes& sizes, std::mt19937& random);

  std::array<Tensor, 9> parts;  // In the order of ScannToTensors.
  std::vector<std::vector<float>> points, centers;
};

}  // namespace runnel

#endif  // RUNNEL_TESTING_SCANN_PARTS_H_
