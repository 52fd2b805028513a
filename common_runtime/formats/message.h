#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_MESSAGE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_MESSAGE_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace google::protobuf {
class Message;
class MessageLite;
}  // namespace google::protobuf

namespace runnel {

// These two functions parse a message, skip its unknown fields and log nothing. `what` names the
// source in an error.
absl::Status ParseBinary(std::string_view bytes, std::string_view what,
                         google::protobuf::MessageLite& message);
absl::Status ParseText(std::string_view text, std::string_view what,
                       google::protobuf::MessageLite& message);

// Parses text into a message that has reflection. Unlike ParseText, it fails on an unknown field.
absl::Status ParseStrictText(std::string_view text, std::string_view what,
                             google::protobuf::Message& message);
// Reads text if the file's name ends in "txt", as in .pbtxt, and binary otherwise.
absl::Status ReadMessage(const std::string& path, google::protobuf::MessageLite& message);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_MESSAGE_H_
