#include "common_runtime/formats/client_messages.h"

#include "common_runtime/formats/message.h"
#include "common_runtime/formats/tensor_proto.h"
#include "framework/base/errors.h"
#include "framework/proto/c_api.pb.h"

namespace runnel {

absl::StatusOr<std::vector<HandleContent>> ParseHandleData(std::string_view bytes) {
  proto::HandleData message;
  RETURN_IF_ERROR(ParseBinary(bytes, "the handle's data", message));
  std::vector<HandleContent> contents;
  for (const proto::HandleData::Content& content : message.shape_and_type()) {
    ASSIGN_OR_RETURN(const Shape shape, ShapeFromProto(content.shape()));
    contents.push_back({DataTypeFromProto(content.dtype()), shape});
  }
  return contents;
}

std::string SerializeHandleData(std::span<const HandleContent> contents) {
  proto::HandleData message;
  message.set_is_set(!contents.empty());
  for (const HandleContent& content : contents) {
    proto::HandleData::Content& entry = *message.add_shape_and_type();
    ShapeToProto(content.shape, *entry.mutable_shape());
    entry.set_dtype(static_cast<proto::DataType>(content.dtype));
  }
  return message.SerializeAsString();
}

std::string SerializeHistogram(const Histogram& histogram) {
  proto::Histogram message;
  message.set_min(histogram.min);
  message.set_max(histogram.max);
  message.set_num(histogram.count);
  message.set_sum(histogram.sum);
  message.set_sum_squares(histogram.sum_of_squares);
  message.mutable_bucket_limit()->Assign(histogram.limits.begin(), histogram.limits.end());
  message.mutable_bucket()->Assign(histogram.counts.begin(), histogram.counts.end());
  return message.SerializeAsString();
}

}  // namespace runnel
