#ifndef RUNNEL_TOOLS_COMMAND_DEVIATION_H_
#define RUNNEL_TOOLS_COMMAND_DEVIATION_H_

#include <string>

#include "framework/tensor/tensor.h"

namespace runnel {

// How far one output is from the exact one.
struct Deviation {
  static Deviation Of(const Tensor& got, const Tensor& exact);

  std::string ToString() const;

  // For floats, the norm of the error over that of the exact output. For anything else, such as
  // tokens, the share of the elements that differ. It is 1 if the shapes or what is finite differ.
  double share = 0;
  bool is_of_norm = false;
};

}  // namespace runnel

#endif  // RUNNEL_TOOLS_COMMAND_DEVIATION_H_
