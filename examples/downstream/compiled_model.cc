// Calls a model that runnel_library has compiled. It links nothing else of Runnel.

#include <iostream>

#include "energy.h"

int main() {
  downstream::Energy model;
  const float x[] = {1, -2, 3};
  float energy[3];
  if (const runnel::aot::Status status = model.Run({{x, {3}}}, {{energy, 3}}); !status.ok()) {
    std::cerr << status.message << '\n';
    return 1;
  }
  std::cout << energy[0] << ' ' << energy[1] << ' ' << energy[2] << '\n';
  return energy[0] == 1 && energy[1] == 4 && energy[2] == 9 ? 0 : 1;
}
