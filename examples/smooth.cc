// Runs the smoother model through the C++ API.

#include <iostream>

#include "runnel/runnel.h"

int main(int argc, char** argv) {
  const auto model = runnel::Model::Load(argc > 1 ? argv[1] : "examples/smoother");
  if (!model) {
    std::cerr << model.status().message() << '\n';
    return 1;
  }
  const auto outputs = model->Run({{"series", runnel::Array::Of<float>({3}, {8, 0, 4})}});
  if (!outputs) {
    std::cerr << outputs.status().message() << '\n';
    return 1;
  }
  const runnel::Array& averages = outputs->at("averages");
  for (size_t i = 0; i < averages.size(); ++i) std::cout << averages.data<float>()[i] << '\n';
}
