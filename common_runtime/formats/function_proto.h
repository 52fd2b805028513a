#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_FUNCTION_PROTO_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_FUNCTION_PROTO_H_

#include "framework/graph/function.h"
#include "framework/proto/graph.pb.h"

namespace runnel {

// These functions convert nodes and functions between Protobuf's messages and Runnel's own types.
NodeDef NodeFromProto(const proto::NodeDef& message);
Function FunctionFromProto(const proto::FunctionDef& message);

void NodeToProto(const NodeDef& node, proto::NodeDef& message);
void SignatureToProto(const OpDef& signature, proto::OpDef& message);
void FunctionToProto(const Function& function, proto::FunctionDef& message);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_FUNCTION_PROTO_H_
