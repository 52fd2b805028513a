#include "tools/command/convert_input.h"

#include "gtest/gtest.h"
#include "testing/expect.h"
#include "testing/graph_text.h"

namespace runnel {
namespace {

using enum DataType;

std::string Converted(std::string_view tensor, DataType dtype) {
  const absl::StatusOr<Tensor> converted = ConvertInput(ParseTensor(tensor), dtype);
  return converted.ok() ? PrintTensor(*converted) : OutcomeText(converted);
}

TEST(ConvertInputTest, KeepsEachValue) {
  EXPECT_EQ(Converted("float64[3]{0.1,nan,-inf}", kFloat32), "float32[3]{0.1 nan -inf}");
  EXPECT_EQ(Converted("int64[2]{-2147483648,7}", kInt32), "int32[2]{-2147483648 7}");
  EXPECT_EQ(Converted("int64[1]{16777216}", kFloat64), Converted("float64[1]{16777216}", kFloat64));
  EXPECT_EQ(Converted("float16[1]{3}", kUint8), "uint8[1]{3}");
  EXPECT_EQ(Converted("float64[1]{1.5}", kBfloat16), "bfloat16[1]{1.5}");
  EXPECT_EQ(Converted("bool[1]{true}", kFloat32), "bool[1]{true}");
}

TEST(ConvertInputTest, RefusesAValueThatDoesNotFit) {
  for (const auto& [tensor, dtype] :
       std::initializer_list<std::pair<std::string, DataType>>{{"float64[2]{0,1e39}", kFloat32},
                                                               {"float32[2]{0,70000}", kFloat16},
                                                               {"int64[2]{0,2147483648}", kInt32},
                                                               {"int64[2]{0,16777217}", kFloat32},
                                                               {"int32[2]{0,-1}", kUint64},
                                                               {"float64[2]{0,0.5}", kInt32},
                                                               {"float64[2]{0,nan}", kInt64}})
    EXPECT_ERROR(Converted(tensor, dtype), InvalidArgument, "element 1 is ") << tensor;
}

}  // namespace

}  // namespace runnel
