// Registers an op with its kernel, and runs a model that uses it.

#include <cmath>
#include <iostream>
#include <vector>

#include "runnel/runnel.h"

namespace {

runnel::Result<std::vector<runnel::Array>> SoftClip(const std::vector<runnel::Array>& inputs,
                                                    const std::vector<runnel::Array>& attributes) {
  const runnel::Array& x = inputs[0];
  const float limit = *attributes[0].data<float>();
  if (limit <= 0) return runnel::Status(runnel::Code::kInvalidArgument, "limit must be positive");
  std::vector<float> y(x.data<float>(), x.data<float>() + x.size());
  for (float& value : y) value /= 1 + std::abs(value) / limit;
  return std::vector{runnel::Array::Of(x.shape(), y)};
}

int Fail(const runnel::Status& status) {
  std::cerr << status.message() << '\n';
  return 1;
}

}  // namespace

int main() {
  const runnel::Status registered = runnel::RegisterOp("SoftClip", "(x: float32) -> (y: float32)",
                                                       {"limit: float = 1"}, SoftClip);
  if (!registered.ok()) return Fail(registered);
  const auto model = runnel::Model::Load("soft_clip.pbtxt");
  if (!model) return Fail(model.status());
  const auto outputs = model->Run({{"x", runnel::Array::Of<float>({2}, {2, -6})}});
  if (!outputs) return Fail(outputs.status());
  const float* y = outputs->at("y").data<float>();
  std::cout << y[0] << ' ' << y[1] << '\n';
  return y[0] == -1 && y[1] == 1.5F ? 0 : 1;
}
