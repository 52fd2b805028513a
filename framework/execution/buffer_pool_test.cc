#include "framework/execution/buffer_pool.h"

#include <cstdlib>

#include "testing/expect.h"

namespace runnel {
namespace {

// Hands out one small block whatever is asked for, so that a test may ask for a great deal.
class CountingAllocator final : public Allocator {
 public:
  void* Allocate(size_t bytes) override {
    if (is_exhausted) return nullptr;
    held += bytes;
    return block_;
  }
  void Deallocate(void* /*data*/, size_t bytes) override { held -= bytes; }
  bool host_accessible() const override { return false; }

  size_t held = 0;
  bool is_exhausted = false;

 private:
  char block_[1] = {};
};

class BufferPoolTest : public ::testing::Test {
 protected:
  Tensor Take(int64_t bytes) { return pool_.Allocate(DataType::kUint8, {bytes}).value(); }
  void TakeAndRelease(int64_t bytes) {
    Tensor tensor = Take(bytes);
    pool_.Release(tensor);
  }

  CountingAllocator allocator_;
  BufferPool pool_{allocator_};
};

TEST_F(BufferPoolTest, ReusesABufferForAnyDtypeOfASimilarSize) {
  TakeAndRelease(1000);
  EXPECT_EQ(pool_.Allocate(DataType::kFloat32, {5, 49})->Describe(), "float32[5,49]");
  EXPECT_EQ(pool_.allocations(), 1);
}

TEST_F(BufferPoolTest, AtMostAFifthOfABufferIsSlack) {
  for (int64_t bytes = 64; bytes < int64_t{1} << 47; bytes += bytes / 7) {
    const auto size = static_cast<int64_t>(Take(bytes).buffer()->size());
    ASSERT_GE(size, bytes);
    ASSERT_LE(size - bytes, size / 5);
  }
}

TEST_F(BufferPoolTest, DoesNotReuseWhatIsStillShared) {
  Tensor tensor = Take(100);
  const Tensor alias = tensor;
  pool_.Release(tensor);
  EXPECT_FALSE(tensor.has_value());
  EXPECT_NE(Take(100).buffer(), alias.buffer());
}

TEST_F(BufferPoolTest, FreesWhatAWholeRunLeftUnused) {
  TakeAndRelease(1024);
  pool_.Trim();
  EXPECT_EQ(allocator_.held, 1024);
  TakeAndRelease(64);
  pool_.Trim();
  EXPECT_EQ(allocator_.held, 64);
}

TEST_F(BufferPoolTest, KeepsNoMoreThanItsBound) {
  std::vector<Tensor> tensors(10);
  for (Tensor& tensor : tensors) tensor = Take(BufferPool::kMaxIdleBytes / 4);
  for (Tensor& tensor : tensors) pool_.Release(tensor);
  pool_.Trim();
  EXPECT_EQ(allocator_.held, BufferPool::kMaxIdleBytes);
}

TEST_F(BufferPoolTest, ScratchGoesBackAtTheEndOfItsScope) {
  for (int i = 0; i < 3; ++i) EXPECT_OK(Scratch(pool_).Allocate(DataType::kFloat32, {10}));
  EXPECT_EQ(pool_.allocations(), 1);
}

TEST_F(BufferPoolTest, ReportsAnAllocatorThatHasRunOut) {
  allocator_.is_exhausted = true;
  EXPECT_ERROR(pool_.Allocate(DataType::kInt32, {3}), ResourceExhausted, "int32[3]");
}

}  // namespace

}  // namespace runnel
