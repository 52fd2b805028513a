#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_ATTR_PROTO_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_ATTR_PROTO_H_

#include "framework/graph/attr.h"
#include "framework/proto/graph.pb.h"

namespace runnel {

using AttrEntries = google::protobuf::RepeatedPtrField<proto::AttrEntry>;

// These functions convert attributes from and to Protobuf. A value that Runnel does not understand
// becomes an opaque attribute.
AttrValue AttrFromProto(const proto::AttrValue& message);
AttrMap AttrsFromProto(const AttrEntries& entries);

void AttrToProto(const AttrValue& value, proto::AttrValue& message);
void AttrsToProto(const AttrMap& attrs, AttrEntries& entries);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_ATTR_PROTO_H_
