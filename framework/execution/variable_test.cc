#include "framework/execution/variable.h"

#include <thread>
#include <vector>

#include "testing/expect.h"

namespace runnel {
namespace {

class VariableTest : public ::testing::Test {
 protected:
  void Assign(int32_t number) {
    EXPECT_OK(variable_->Write([&](Tensor& value) {
      value = Tensor::Scalar(number);
      return absl::OkStatus();
    }));
  }
  absl::Status Increment() {
    return variable_->Modify(DataType::kInt32, [](Tensor& value) {
      ++*value.data<int32_t>();
      return absl::OkStatus();
    });
  }

  VariableTable table_;
  const std::shared_ptr<Variable> variable_ = table_.FindOrCreate("", "v");
};

TEST_F(VariableTest, IsFoundByContainerAndName) {
  EXPECT_EQ(table_.FindOrCreate("", "v"), variable_);
  EXPECT_NE(table_.FindOrCreate("other", "v"), variable_);
  EXPECT_EQ(VariableOf(Tensor::OfObject(DataType::kResource, variable_)).value(), variable_.get());
  EXPECT_ERROR(VariableOf(Tensor::OfObject(DataType::kResource, nullptr)), InvalidArgument,
               "does not refer to a variable");
}

TEST_F(VariableTest, NeedsAValueOfTheRightDtype) {
  EXPECT_ERROR(variable_->Read(), FailedPrecondition, "variable 'v' is uninitialized");
  EXPECT_ERROR(Increment(), FailedPrecondition, "uninitialized");
  EXPECT_FALSE(variable_->Freeze(nullptr).has_value());
  Assign(1);
  EXPECT_ERROR(variable_->Read(DataType::kFloat32), InvalidArgument, "holds int32, not float32");
}

TEST_F(VariableTest, UpdatesInPlaceUnlessTheValueHasBeenRead) {
  Assign(1);
  const void* const place = variable_->Read()->data();
  EXPECT_OK(Increment());
  const Tensor read = variable_->Read().value();
  EXPECT_EQ(read.data(), place);
  EXPECT_OK(Increment());
  EXPECT_EQ(read.scalar<int32_t>(), 2);
  EXPECT_EQ(variable_->Read()->scalar<int32_t>(), 3);
}

TEST_F(VariableTest, OnlyAWriteToAFrozenVariableAdvancesTheEpoch) {
  Assign(1);
  Assign(2);
  EXPECT_EQ(variable_->Freeze(nullptr).value().values.scalar<int32_t>(), 2);
  EXPECT_EQ(table_.frozen_epoch(), 0);
  Assign(3);
  Assign(4);
  EXPECT_EQ(table_.frozen_epoch(), 1);
}

TEST_F(VariableTest, StopsFreezingWhenItIsWrittenAgainAndAgain) {
  for (int i = 0; i < 10; ++i) {
    Assign(i);
    variable_->Freeze(nullptr);
  }
  EXPECT_FALSE(variable_->Freeze(nullptr).has_value());
}

TEST_F(VariableTest, LosesNoUpdateAmongThreads) {
  Assign(0);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 1000; ++i) EXPECT_OK(Increment());
    });
  }
  threads.clear();
  EXPECT_EQ(variable_->Read()->scalar<int32_t>(), 4000);
}

}  // namespace

}  // namespace runnel
