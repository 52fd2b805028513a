#ifndef RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_
#define RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_

namespace google::protobuf {
class DescriptorPool;
}  // namespace google::protobuf

namespace runnel {

// Returns the descriptors of this folder's messages, for reading them from text or JSON. The pool
// is built on first use, and is private so that two copies of Runnel can share one Protobuf
// library.
const google::protobuf::DescriptorPool& WireSchema();

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PROTO_SCHEMA_H_
