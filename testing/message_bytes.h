#ifndef RUNNEL_TESTING_MESSAGE_BYTES_H_
#define RUNNEL_TESTING_MESSAGE_BYTES_H_

#include <stdexcept>
#include <string>
#include <string_view>

#include "common_runtime/formats/message.h"

namespace runnel {

// The binary form of a message of framework/proto that is given as text. A mistake throws.
template <typename Message>
std::string MessageBytes(std::string_view text) {
  Message message;
  const absl::Status status = ParseText(text, text, message);
  if (!status.ok()) throw std::invalid_argument(status.ToString());
  return message.SerializeAsString();
}

}  // namespace runnel

#endif  // RUNNEL_TESTING_MESSAGE_BYTES_H_
