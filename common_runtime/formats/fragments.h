#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FRAGMENTS_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FRAGMENTS_H_

// These functions parse and serialize single messages from within a graph, as the C API passes
// them.

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/function.h"

namespace runnel {

absl::StatusOr<AttrValue> ParseAttrValue(std::string_view bytes);
absl::StatusOr<Shape> ParseShape(std::string_view bytes);
absl::StatusOr<Function> ParseFunction(std::string_view bytes);

std::string SerializeAttrValue(const AttrValue& value);
std::string SerializeShape(const Shape& shape);
std::string SerializeNodeDef(const NodeDef& node);
std::string SerializeFunctionRef(const FunctionRef& function);
std::string SerializeOpDef(const OpDef& op);
std::string SerializeOpList(std::span<const OpDef* const> ops);
// Serializes a KernelList that has one CPU kernel for each op.
std::string SerializeKernelList(std::span<const OpDef* const> ops);
// Serializes the VersionDef that SerializeGraphDef writes.
std::string SerializeVersions();

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FRAGMENTS_H_
