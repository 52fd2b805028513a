#include "framework/proto/schema.h"

#include "google/protobuf/descriptor.h"
#include "google/protobuf/descriptor.pb.h"

namespace runnel {

const google::protobuf::DescriptorPool& WireSchema() {
  static constexpr unsigned char kFiles[] = {
#include "framework/proto/schema.inc"
  };
  static const auto* const pool = [] {
    google::protobuf::FileDescriptorSet files;
    files.ParseFromArray(kFiles, sizeof(kFiles));
    auto* built = new google::protobuf::DescriptorPool;
    for (const google::protobuf::FileDescriptorProto& file : files.file()) built->BuildFile(file);
    return built;
  }();
  return *pool;
}

}  // namespace runnel
