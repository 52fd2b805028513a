#include "common_runtime/formats/example_json.h"

#include "framework/base/errors.h"
#include "framework/proto/schema.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/util/type_resolver_util.h"

namespace runnel {

absl::StatusOr<std::string> ExampleFromJson(std::string_view json) {
  // Converting through a resolver keeps the features in the text's order, whereas a parsed message
  // would shuffle them.
  static auto* const resolver =
      google::protobuf::util::NewTypeResolverForDescriptorPool("runnel", &WireSchema());
  std::string binary;
  const absl::Status status = google::protobuf::json::JsonToBinaryString(
      resolver, "runnel/runnel.proto.Example", json, &binary);
  if (!status.ok()) return InvalidArgument("the text is not a tf.Example: %s", status.message());
  return binary;
}

}  // namespace runnel
