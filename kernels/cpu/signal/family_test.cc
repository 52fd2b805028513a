#include "kernels/cpu/signal/family.h"

#include <complex>
#include <numbers>
#include <random>

#include "testing/call_op.h"
#include "testing/expect.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

TEST(FourierTest, EqualsTheSumThatDefinesItAtAnyLength) {
  std::mt19937 random(1);
  TestModel model(
      "re = Arg float64\nim = Arg float64\nx = Complex(re, im) Tout=complex128\ny = FFT(x)\nreturn "
      "y");
  for (const int64_t length : {1, 2, 3, 8, 12, 35, 64, 97, 202, 400}) {
    const Tensor re = RandomTensor(DataType::kFloat64, {length}, random),
                 im = RandomTensor(DataType::kFloat64, {length}, random);
    const Tensor got = model.Run({re, im}).value()[0];
    for (int64_t k = 0; k < length; ++k) {
      std::complex<double> sum;
      for (int64_t t = 0; t < length; ++t) {
        const double turns = static_cast<double>(k * t % length) / static_cast<double>(length);
        sum += std::complex(re.data<double>()[t], im.data<double>()[t]) *
               std::polar(1.0, -2 * std::numbers::pi * turns);
      }
      ASSERT_LT(std::abs(got.data<std::complex<double>>()[k] - sum), 1e-9) << k << " of " << length;
    }
  }
}

TEST(FourierTest, ARealTransformAndItsInverseCancel) {
  std::mt19937 random(2);
  TestModel model(
      "x = Arg float32\nsize = Arg int32\nf = RFFT2D(x, size)\ny = IRFFT2D(f, size)\nreturn y");
  for (int round = 0; round < 20; ++round) {
    const int32_t rows = 1 + random() % 9, columns = 2 + random() % 17;
    const Tensor x = RandomTensor(DataType::kFloat32, {2, rows, columns}, random);
    EXPECT_EQ(Difference(model.Run({x, Tensor::Of({2}, {rows, columns})}).value()[0], x), "");
  }
}

TEST(WavTest, SamplesSurviveEncoding) {
  EXPECT_EQ(Compute("wav = EncodeWav(a, b)\nout = DecodeWav(wav)",
                    {"float32[2,2]{0,0.5,-0.25,-1}", "int32[]{8000}"}),
            "float32[2,2]{0 0.5 -0.25 -1}");
  EXPECT_ERROR(CallOp("DecodeWav", {"string[]{RIFF}"}), InvalidArgument, "");
}

}  // namespace

}  // namespace runnel
