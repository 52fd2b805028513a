#ifndef RUNNEL_API_SERVING_PROTOCOL_TYPED_RPC_H_
#define RUNNEL_API_SERVING_PROTOCOL_TYPED_RPC_H_

#include <string>
#include <string_view>

#include "api/serving/protocol/backend.h"
#include "framework/base/errors.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"

namespace runnel::serving {

// An arena that throws std::bad_alloc if `memory` cannot grow, since two bytes of a message can ask
// for an object of a hundred. A thread may have one at a time.
class BoundedArena {
 public:
  explicit BoundedArena(ByteBudget::Share& memory);

  template <typename Message>
  Message& New() {
    return *google::protobuf::Arena::Create<Message>(&arena_);
  }

 private:
  google::protobuf::Arena arena_;
};

absl::Status ParseRequest(std::string_view bytes, google::protobuf::Message& request);
absl::Status SerializeReply(const google::protobuf::Message& response, std::string& bytes);

template <typename Request, typename Response>
absl::Status CallTyped(absl::Status (*handler)(Exchange&, const Request&, Response&),
                       Exchange& exchange, std::string_view bytes, std::string& reply) {
  BoundedArena arena(exchange.memory);
  auto& request = arena.New<Request>();
  auto& response = arena.New<Response>();
  RETURN_IF_ERROR(ParseRequest(bytes, request));
  RETURN_IF_ERROR(handler(exchange, request, response));
  return SerializeReply(response, reply);
}

// Makes an RpcMethod's `call` of a function from one message to another.
template <auto kHandler>
absl::Status Typed(Exchange& exchange, std::string_view bytes, std::string& reply) {
  return CallTyped(kHandler, exchange, bytes, reply);
}

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_PROTOCOL_TYPED_RPC_H_
