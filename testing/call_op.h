#ifndef RUNNEL_TESTING_CALL_OP_H_
#define RUNNEL_TESTING_CALL_OP_H_

#include <string>
#include <string_view>
#include <vector>

namespace runnel {

// As CallGraph, for lines that compute `out` from the inputs, which are named a, b, c and so on.
std::string Compute(std::string_view body, const std::vector<std::string>& inputs);

// The same for one node that takes all the inputs. `attrs` is like "axis=1 reverse=true".
std::string CallOp(std::string_view op, const std::vector<std::string>& inputs,
                   std::string_view attrs = "");

}  // namespace runnel

#endif  // RUNNEL_TESTING_CALL_OP_H_
