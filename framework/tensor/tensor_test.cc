#include "framework/tensor/tensor.h"

#include <cmath>
#include <limits>

#include "framework/tensor/branching.h"
#include "framework/tensor/narrow_float.h"
#include "framework/tensor/tensor_text.h"
#include "framework/tensor/variant.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

TEST(TensorTest, AllocatesAlignedMemoryEvenWhenEmpty) {
  for (const int64_t size : {0, 1, 1000}) {
    const Tensor tensor = Tensor::Allocate(DataType::kInt8, {size}).value();
    EXPECT_NE(tensor.data(), nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.data()) % kBufferAlignment, 0);
  }
}

TEST(TensorTest, RefusesWhatItCannotHold) {
  EXPECT_ERROR(Tensor::Allocate(DataType::kFloat32, {int64_t{1} << 50}), ResourceExhausted,
               "float32[1125899906842624]");
  EXPECT_ERROR(Tensor::Allocate(DataType::kFloat32, {kUnknownDim}), InvalidArgument,
               "not fully known");
  EXPECT_ERROR(Tensor::Allocate(static_cast<DataType>(77), {}), Unimplemented, "dtype 77");
}

TEST(TensorTest, CopiesShareAndMovesHandOver) {
  Tensor first = ParseTensor("int32[2]{1,2}");
  EXPECT_TRUE(first.is_exclusive());
  Tensor second = first;
  EXPECT_EQ(second.data(), first.data());
  EXPECT_FALSE(first.is_exclusive());
  first = std::move(second);
  EXPECT_TRUE(first.is_exclusive());
  EXPECT_NE(first.Copy()->data(), first.data());
}

TEST(TensorTest, AViewKeepsItsBufferAlive) {
  const Tensor row = ParseTensor("string[2,2]{a,b,c,d}").Row(1);
  EXPECT_EQ(PrintTensor(row), R"(string[2]{"c" "d"})");
  EXPECT_EQ(PrintTensor(row.View({}, 1)), R"(string[]{"d"})");
}

TEST(TensorTest, ReleasesTheObjectsThatItHolds) {
  const auto list = std::make_shared<TensorList>();
  Tensor tensor = Tensor::OfObject(DataType::kVariant, list);
  EXPECT_EQ(list.use_count(), 2);
  tensor = Tensor();
  EXPECT_EQ(list.use_count(), 1);
}

TEST(TensorTest, RetainCopiesBorrowedMemoryEvenInsideAList) {
  int32_t value = 7;
  const auto list = std::make_shared<TensorList>();
  list->tensors = {Tensor::Borrow(DataType::kInt32, {}, &value), Tensor()};
  EXPECT_FALSE(list->tensors[0].is_exclusive());
  const Tensor kept = Retain(Tensor::OfObject(DataType::kVariant, list)).value();
  value = 8;
  const auto& copy = dynamic_cast<const TensorList&>(*kept.scalar<ObjectRef>());
  EXPECT_EQ(PrintTensor(copy.tensors[0]), "int32[]{7}");
  EXPECT_FALSE(copy.tensors[1].has_value());
}

TEST(TensorTextTest, AbridgesAndEscapes) {
  EXPECT_EQ(SummarizeElements(ParseTensor("int8[4]{-1,2,3,4}"), 2), "-1 2 ...");
  EXPECT_EQ(FormatElement(Tensor::Scalar<std::string>("a\n\""), 0), R"("a\n\"")");
  EXPECT_EQ(FormatElement(Tensor::Scalar(~uint64_t{0}), 0), "18446744073709551615");
}

uint16_t Narrow(DataType dtype, float value) {
  uint16_t bits = 0;
  NarrowFromFloat(dtype, &value, &bits, 1);
  return bits;
}

TEST(NarrowFloatTest, EveryValueSurvivesWideningAndNarrowing) {
  for (const DataType dtype : {DataType::kFloat16, DataType::kBfloat16}) {
    for (int i = 0; i < 1 << 16; ++i) {
      const auto bits = static_cast<uint16_t>(i);
      float wide = 0, again = 0;
      WidenToFloat(dtype, &bits, &wide, 1);
      const uint16_t narrow = Narrow(dtype, wide);
      WidenToFloat(dtype, &narrow, &again, 1);
      ASSERT_TRUE(std::isnan(wide) ? std::isnan(again) : narrow == bits) << i;
    }
  }
}

TEST(NarrowFloatTest, RoundsTiesToEvenAndOverflowsToInfinity) {
  EXPECT_EQ(Narrow(DataType::kFloat16, 1 + 0x1p-11F), 0x3c00);
  EXPECT_EQ(Narrow(DataType::kFloat16, 1 + 0x3p-11F), 0x3c02);
  EXPECT_EQ(Narrow(DataType::kFloat16, 65520), 0x7c00);
  EXPECT_EQ(Narrow(DataType::kBfloat16, 1 + 0x1p-8F), 0x3f80);
  EXPECT_EQ(Narrow(DataType::kBfloat16, 1 + 0x3p-8F), 0x3f82);
}

TEST(ToBoolTest, AScalarIsTrueUnlessZeroAndAnyOtherTensorUnlessEmpty) {
  for (const char* text : {"bool[]{true}", "int8[]{-1}", "int64[]{4294967296}", "float32[]{nan}",
                           "float16[]{0.5}", "string[]{0}", "bool[1]{false}", "int32[2,2]{0}"})
    EXPECT_TRUE(ToBool(ParseTensor(text)).value()) << text;
  for (const char* text : {"bool[]{false}", "uint8[]{0}", "float64[]{-0}", "bfloat16[]{-0}",
                           "string[]{}", "bool[0]{}", "int32[2,0]{}"})
    EXPECT_FALSE(ToBool(ParseTensor(text)).value()) << text;
  EXPECT_ERROR(ToBool(ParseTensor("variant[]{}")), InvalidArgument, "cannot serve as a condition");
}

TEST(CaseBranchTest, TakesTheLastBranchForAnIndexOutOfRange) {
  EXPECT_EQ(CaseBranch(Tensor::Scalar(1), 3).value(), 1);
  EXPECT_EQ(CaseBranch(Tensor::Scalar(-1), 3).value(), 2);
  EXPECT_EQ(CaseBranch(Tensor::Scalar(3), 3).value(), 2);
  EXPECT_ERROR(CaseBranch(ParseTensor("int32[1]{0}"), 3), InvalidArgument, "must be a scalar");
}

}  // namespace

}  // namespace runnel
