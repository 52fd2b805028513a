#ifndef RUNNEL_COMPILER_AOT_REQUEST_H_
#define RUNNEL_COMPILER_AOT_REQUEST_H_

#include <string>
#include <vector>

#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"

namespace runnel::aot {

// Describes the C++ class that `runnel compile` is to make from a plan.
struct Request {
  std::string cpp_class;  // "space::Name".
  std::string cpu;        // "x86-64", "x86-64-v3", "x86-64-v4" or "aarch64".
  // The keys and types are in the order of the plan's arguments and results.
  std::vector<std::string> input_keys, output_keys;
  std::vector<DataType> input_types;
  std::vector<std::vector<Shape>> input_shapes;  // Each list of shapes gets an entry point.
};

struct Files {
  std::string header;
  std::string object;
};

}  // namespace runnel::aot

#endif  // RUNNEL_COMPILER_AOT_REQUEST_H_
