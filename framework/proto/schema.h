#ifndef RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_
#define RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_

namespace google::protobuf {
class DescriptorPool;
}  // namespace google::protobuf

namespace runnel {

// The descriptors of this folder's messages, for reading them from text or JSON. The pool is
// private, so that two copies of the library can share one Protobuf, and is built on first use.
const google::protobuf::DescriptorPool& WireSchema();

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_
