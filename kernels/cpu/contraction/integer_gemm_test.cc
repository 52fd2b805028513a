#include "kernels/cpu/contraction/integer_gemm.h"

#include <random>
#include <vector>

#include "common_runtime/threads/thread_pool.h"
#include "kernels/cpu/contraction/dot_kernel.h"
#include "testing/expect.h"

namespace runnel {
namespace {

struct Factor {
  Factor(int64_t rows, int64_t columns, std::mt19937& random)
      : rows(rows), columns(columns), bytes(rows * columns) {
    // The extreme levels are those at which a sum of pairs would saturate.
    const bool is_extreme = random() % 3 == 0;
    for (uint8_t& byte : bytes)
      byte = is_extreme ? 0x7F + random() % 2 + random() % 2 * 0x80 : random();
    matrix = {bytes.data(), random() % 2 == 0, static_cast<int32_t>(random() % 600) - 300,
              random() % 2 == 0};
  }

  int64_t At(int64_t row, int64_t column) const {
    const uint8_t byte = bytes[matrix.is_transposed ? column * rows + row : row * columns + column];
    return (matrix.is_signed ? static_cast<int8_t>(byte) : byte) - matrix.zero_point;
  }

  int64_t rows, columns;
  std::vector<uint8_t> bytes;
  ByteMatrix matrix = {};
};

TEST(IntegerGemmTest, IsExactOnEachKernel) {
  ThreadPool pool(2);
  BufferPool buffers;
  for (int seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const int64_t m = random() % 20, n = random() % 150, k = random() % (seed % 5 == 0 ? 3 : 200);
    const Factor a(m, k, random), b(k, n, random);
    std::vector<int32_t> want(m * n);
    for (int64_t i = 0; i < m * n; ++i) {
      for (int64_t p = 0; p < k; ++p)
        want[i] += static_cast<int32_t>(a.At(i / n, p) * b.At(p, i % n));
    }
    for (const IntegerKernel& kernel : IntegerKernels()) {
      std::vector<int32_t> got(m * n, -1);
      EXPECT_OK(MultiplyBytes(a.matrix, b.matrix, m, n, k, got.data(), pool, buffers, &kernel));
      EXPECT_EQ(got, want) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace runnel
