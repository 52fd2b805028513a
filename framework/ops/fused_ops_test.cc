#include <string>

#include "testing/call_op.h"
#include "testing/expect.h"

namespace runnel {
namespace {

std::string FusedMatMul(const std::string& steps) {
  return CallOp("_FusedMatMul", {"float32[1,2]{1,2}", "float32[2,2]{1,3,-2,0}", "float32[2]{1,-2}"},
                "transpose_b=true leakyrelu_alpha=0.5 fused_ops=" + steps);
}

TEST(FusedOpsTest, AProductTakesItsBiasAndActivation) {
  EXPECT_EQ(FusedMatMul("[BiasAdd]"), "float32[1,2]{8 -4}");
  EXPECT_EQ(FusedMatMul("[BiasAdd,Relu6]"), "float32[1,2]{6 0}");
  EXPECT_EQ(FusedMatMul("[BiasAdd,LeakyRelu]"), "float32[1,2]{8 -2}");
}

TEST(FusedOpsTest, ActivationsOfSeveralOpsFollowTheirFormulas) {
  const auto of_one = [](const std::string& name) {
    return CallOp("_FusedMatMul", {"float32[1,1]{2}", "float32[1,1]{1}", "float32[1]{-1}"},
                  "fused_ops=[BiasAdd," + name + "]");
  };
  EXPECT_CONTAINS(of_one("GeluExact"), "{0.84134");
  EXPECT_CONTAINS(of_one("GeluApproximate"), "{0.84119");
  EXPECT_CONTAINS(of_one("_MklSwish"), "{0.73105");
  EXPECT_CONTAINS(of_one("_FusedHardSwish"), "{0.66666");
}

TEST(FusedOpsTest, UnknownStepsAndSpareOrMissingOperandsAreRefused) {
  for (const char* steps : {"[BiasAdd,Assert]", "[Relu]", "[FusedBatchNorm]"})
    EXPECT_ERROR(FusedMatMul(steps), Unimplemented, "_FusedMatMul");
}

TEST(FusedOpsTest, ConvolutionsKeepTheirWindowsAndLayouts) {
  EXPECT_EQ(CallOp("_FusedConv2D",
                   {"float32[1,1,3,1]{1,2,5}", "float32[1,1,1,1]{2}", "float32[1]{6}",
                    "float32[1]{1}", "float32[1]{4}", "float32[1]{3}"},
                   "strides=[1,1,2,1] padding=SAME epsilon=1 fused_ops=[FusedBatchNorm,Relu]"),
            "float32[1,1,2,1]{0 19}");
  EXPECT_EQ(CallOp("_FusedDepthwiseConv2dNative",
                   {"float32[1,2,1,2]{1,2,3,4}", "float32[1,1,2,1]{1,2}", "float32[2]{10,20}"},
                   "strides=[1,1,1,1] padding=VALID data_format=NCHW fused_ops=[BiasAdd]"),
            "float32[1,2,1,2]{11 12 26 28}");
  EXPECT_EQ(CallOp("_FusedConv3D",
                   {"float32[1,2,1,1,1]{1,2}", "float32[2,1,1,1,1]{3,4}", "float32[1]{1}",
                    "float32[1,1,1,1,1]{100}"},
                   "strides=[1,1,1,1,1] padding=VALID fused_ops=[BiasAdd,Add]"),
            "float32[1,1,1,1,1]{112}");
}

TEST(FusedOpsTest, ABatchNormTakesItsSideInputBeforeItsActivation) {
  EXPECT_EQ(CallOp("_FusedBatchNormEx",
                   {"float32[1,1,2,1]{2,10}", "float32[1]{6}", "float32[1]{1}", "float32[1]{4}",
                    "float32[1]{3}", "float32[1,1,2,1]{7,-30}"},
                   "epsilon=1 is_training=false activation_mode=Relu"),
            "float32[1,1,2,1]{2 0}");
}

TEST(FusedOpsTest, ChainsRunInOrder) {
  EXPECT_EQ(CallOp("_UnaryOpsComposition", {"float32[2]{-4,9}"}, "op_names=[Abs,Sqrt,Neg]"),
            "float32[2]{-2 -3}");
  EXPECT_EQ(CallOp("_TensorToHashBucketFast", {"int32[2]{-5,700}"}, "num_buckets=1000"),
            CallOp("StringToHashBucketFast", {"string[2]{-5,700}"}, "num_buckets=1000"));
}

}  // namespace
}  // namespace runnel
