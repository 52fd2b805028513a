#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORT_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORT_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common_runtime/formats/stablehlo/module.h"
#include "framework/graph/attr.h"
#include "framework/ops/xla/builder.h"

namespace runnel::stablehlo {

// The most operations that a module may have once its calls are inlined, and the most calls and
// regions that may enclose one.
inline constexpr int kMaxOperations = 1 << 20;
inline constexpr int kMaxCallDepth = 100;

struct ImportOptions {
  // A module for several platforms takes this index as its first argument.
  std::optional<int> platform_index = {};
  bool checks_shapes = true;                // Whether the module's shape assertions run.
  std::vector<FunctionRef> callbacks = {};  // What tf.call_tf_function may call.
};

// Adds the arguments and the body of the module's `main` to `builder`, and returns its results.
// Tokens and the platform index are left out of both. Calls are inlined, and branches with a
// constant index are chosen. An error names the operation and its place in the exporter's source.
absl::StatusOr<xla::Edges> Import(const Module& module, const ImportOptions& options,
                                  xla::Builder& builder);

}  // namespace runnel::stablehlo

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_STABLEHLO_IMPORT_H_
