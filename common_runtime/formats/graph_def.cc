#include "common_runtime/formats/graph_def.h"

#include <algorithm>
#include <map>
#include <set>

#include "common_runtime/formats/file.h"
#include "common_runtime/formats/function_proto.h"
#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/graph.pb.h"
#include "google/protobuf/arena.h"

namespace runnel {
namespace {

template <typename Parse>
absl::StatusOr<GraphDef> Convert(Parse parse) {
  google::protobuf::Arena arena;
  auto& message = *google::protobuf::Arena::Create<proto::GraphDef>(&arena);
  RETURN_IF_ERROR(parse(message));
  return ConsumeGraphDef(message);
}

absl::Status CheckVersions(const proto::GraphDef::Versions& versions) {
  constexpr std::string_view kRemedy = "export it with TensorFlow 2.19 or earlier";
  if (versions.min_consumer() > kGraphProducer) {
    return InvalidArgument("the graph's min_consumer is %d, but Runnel reads version %d; %s",
                           versions.min_consumer(), kGraphProducer, kRemedy);
  }
  if (std::ranges::count(versions.bad_consumers(), kGraphProducer) > 0) {
    return InvalidArgument("the graph's bad_consumers has Runnel's version, %d; %s", kGraphProducer,
                           kRemedy);
  }
  return absl::OkStatus();
}

void DropConstants(proto::NodeDef& node) {
  for (proto::AttrEntry& attr : *node.mutable_attr()) {
    if (attr.value().has_tensor())
      std::string().swap(*attr.mutable_value()->mutable_tensor()->mutable_tensor_content());
  }
}

}  // namespace

absl::StatusOr<GraphDef> ConsumeGraphDef(proto::GraphDef& message) {
  RETURN_IF_ERROR(CheckVersions(message.versions()));
  constexpr int kLastWithoutScalarPlaceholders = 21;
  GraphDef graph;
  graph.nodes.reserve(message.node_size());
  for (proto::NodeDef& stored : *message.mutable_node()) {
    NodeDef& node = graph.nodes.emplace_back(NodeFromProto(stored));
    DropConstants(stored);
    if (node.op == "Placeholder" &&
        message.versions().producer() <= kLastWithoutScalarPlaceholders &&
        node.attrs["shape"] == Shape()) {
      node.attrs.Set("shape", Shape::UnknownRank());
    }
  }
  std::map<std::string, std::string> gradients;
  for (const proto::GraphDef::Gradient& link : message.library().gradient())
    gradients[link.function_name()] = link.gradient_func();
  for (proto::FunctionDef& function : *message.mutable_library()->mutable_function()) {
    graph.functions.push_back(FunctionFromProto(function));
    if (const auto link = gradients.find(function.signature().name()); link != gradients.end())
      graph.functions.back().attrs.Set(kGradientAttr, link->second);
    for (proto::NodeDef& node : *function.mutable_node_def()) DropConstants(node);
  }
  return graph;
}

void GraphDefToProto(const GraphDef& graph, proto::GraphDef& message) {
  for (const NodeDef& node : graph.nodes) NodeToProto(node, *message.add_node());
  std::set<std::string_view> names;
  for (const Function& function : graph.functions) names.insert(function.name());
  for (const Function& function : graph.functions) {
    FunctionToProto(function, *message.mutable_library()->add_function());
    const std::string& gradient = function.attrs[kGradientAttr].text();
    if (gradient.empty() || !names.contains(gradient)) continue;
    proto::GraphDef::Gradient& link = *message.mutable_library()->add_gradient();
    link.set_function_name(function.name());
    link.set_gradient_func(gradient);
  }
  message.mutable_versions()->set_producer(kGraphProducer);
}

absl::StatusOr<GraphDef> ParseGraphDef(std::string_view bytes) {
  return Convert(
      [&](proto::GraphDef& message) { return ParseBinary(bytes, "the graph", message); });
}

absl::StatusOr<GraphDef> ParseTextGraphDef(std::string_view text) {
  return Convert([&](proto::GraphDef& message) { return ParseText(text, "the graph", message); });
}

absl::StatusOr<GraphDef> ReadGraphDef(const std::string& path) {
  return Convert([&](proto::GraphDef& message) { return ReadMessage(path, message); });
}

absl::StatusOr<std::string> SerializeGraphDef(const GraphDef& graph) {
  proto::GraphDef message;
  GraphDefToProto(graph, message);
  if (message.ByteSizeLong() > kMaxWholeFileBytes)
    return ResourceExhausted("a GraphDef cannot be larger than 2 GiB");
  return message.SerializeAsString();
}

std::string SerializeFunction(const Function& function) {
  proto::FunctionDef message;
  FunctionToProto(function, message);
  return message.SerializeAsString();
}

}  // namespace runnel
