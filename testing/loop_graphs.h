#ifndef RUNNEL_TESTING_LOOP_GRAPHS_H_
#define RUNNEL_TESTING_LOOP_GRAPHS_H_

#include <cstdint>
#include <string>

namespace runnel {

// A GRU-like cell over `steps` rows of a float32[steps,batch,units] input. Its other argument is an
// int32 scalar: how many of the steps to run. It returns the last state, and the states of all
// steps.
std::string RecurrentGraph(int64_t steps, int64_t batch, int64_t units);

// Repeats `body`, which computes `y` from `x`, until a float32 counter reaches the second argument.
// The counter starts from the least element of the first argument, so it lies on the GPU.
std::string RepeatedGraph(const std::string& type, const std::string& body);

}  // namespace runnel

#endif  // RUNNEL_TESTING_LOOP_GRAPHS_H_
