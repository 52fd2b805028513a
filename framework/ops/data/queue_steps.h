#ifndef RUNNEL_FRAMEWORK_OPS_DATA_QUEUE_STEPS_H_
#define RUNNEL_FRAMEWORK_OPS_DATA_QUEUE_STEPS_H_

#include <string_view>

namespace runnel {

// An enqueue, a dequeue or a close becomes two steps. The first is the op with kQueueRequestPrefix
// before its name, which returns a ticket. The second is _QueueAwait, which waits for the ticket to
// be served. Plans wait as late as they can, so that one run may both fill and drain a queue.
inline constexpr std::string_view kQueueAwaitOp = "_QueueAwait";
inline constexpr std::string_view kQueueRequestPrefix = "_Request";

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_DATA_QUEUE_STEPS_H_
