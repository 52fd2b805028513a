#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_GRAPH_DEF_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_GRAPH_DEF_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/graph/function.h"

namespace runnel::proto {
class GraphDef;
}  // namespace runnel::proto

namespace runnel {

// The graph version of TensorFlow 2.19, whose behaviour Runnel has.
inline constexpr int kGraphProducer = 2129;

// The attribute of a function that names its gradient. Files keep that in a list of their own.
inline constexpr std::string_view kGradientAttr = "_gradient_function";

// A graph as files store it.
struct GraphDef {
  std::vector<NodeDef> nodes;
  std::vector<Function> functions;
};

// Converts a message to a GraphDef, taking its constants out one by one so that the weights are not
// held twice. An attribute that is not understood becomes opaque, and is exported as it came. A
// graph is refused if it says that a reader of version kGraphProducer would misread it.
absl::StatusOr<GraphDef> ConsumeGraphDef(proto::GraphDef& message);
void GraphDefToProto(const GraphDef& graph, proto::GraphDef& message);

absl::StatusOr<GraphDef> ParseGraphDef(std::string_view bytes);
absl::StatusOr<GraphDef> ParseTextGraphDef(std::string_view text);
// Reads the file as text if its name ends in "txt", in upper or lower case, and otherwise as
// binary.
absl::StatusOr<GraphDef> ReadGraphDef(const std::string& path);

// Serialization is deterministic: equal graphs give equal bytes.
absl::StatusOr<std::string> SerializeGraphDef(const GraphDef& graph);
std::string SerializeFunction(const Function& function);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_GRAPH_DEF_H_
