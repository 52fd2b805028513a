#ifndef RUNNEL_TESTING_RUN_PASS_H_
#define RUNNEL_TESTING_RUN_PASS_H_

#include <initializer_list>
#include <string>
#include <string_view>

#include "common_runtime/passes/pass.h"
#include "framework/execution/device.h"

namespace runnel {

// Parses and legalizes a graph without inlining, runs `passes` on its outermost region, and prints
// it. If a pass leaves a node whose inputs do not fit it, the text says so instead.
std::string RunPasses(std::initializer_list<Pass> passes, std::string_view text,
                      VariableTable* variables = nullptr);

inline std::string RunPass(Pass pass, std::string_view text) { return RunPasses({pass}, text); }

// What RunPass gives for a pass that changes nothing.
inline std::string Unchanged(std::string_view text) { return RunPasses({}, text); }

// A back end's rewrite as a pass.
template <GraphRewrite kRewrite>
void AsPass(Region& region, const PassContext& context) {
  kRewrite(region, context.ops);
}

}  // namespace runnel

#endif  // RUNNEL_TESTING_RUN_PASS_H_
