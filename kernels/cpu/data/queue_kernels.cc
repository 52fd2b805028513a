#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/data/queue_steps.h"
#include "kernels/common/named_resource.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/data/queue.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {
namespace {

absl::StatusOr<Queue::Options> OptionsOf(const KernelContext& c, Queue::Order order, bool pads) {
  const std::span<const DataType> types = c.attr("component_types").types();
  const std::span<const Shape> shapes = c.attr("shapes").shapes();
  Queue::Options options = {order,
                            {types.begin(), types.end()},
                            {shapes.begin(), shapes.end()},
                            std::max<int64_t>(c.attr("capacity").integer(), -1),
                            c.attr("min_after_dequeue").integer()};
  if (order == Queue::Order::kPriority) {
    options.types.insert(options.types.begin(), DataType::kInt64);
    if (!shapes.empty()) options.shapes.insert(options.shapes.begin(), Shape());
  }
  if (options.types.empty() || ((pads || !shapes.empty()) && shapes.size() != types.size()))
    return InvalidArgument("there are %d shapes for %d component_types", shapes.size(),
                           types.size());
  for (const Shape& shape : shapes) {
    if (pads ? !shape.has_rank() : !shape.IsFullyKnown())
      return InvalidArgument("too little is known of the shape %v for this kind of queue", shape);
  }
  if (order == Queue::Order::kRandom &&
      (options.min_after_dequeue < 0 ||
       (options.capacity >= 0 && options.min_after_dequeue >= options.capacity))) {
    return InvalidArgument("min_after_dequeue is %d, but must be from 0 to below the capacity",
                           options.min_after_dequeue);
  }
  return options;
}

absl::StatusOr<std::shared_ptr<Queue>> QueueOf(const Tensor& handle) {
  return ResourceOf<Queue>(handle, "queue");
}

template <Queue::Order kOrder, bool kPads = false>
absl::Status OpenQueue(KernelContext& c) {
  ASSIGN_OR_RETURN(const Queue::Options options, OptionsOf(c, kOrder, kPads));
  RETURN_IF_ERROR(OpenNamedResource(c, "queue ", [&] {
    return ObjectRef(std::make_shared<Queue>(
        options, StreamOfSeeds(c.attr("seed").integer(), c.attr("seed2").integer())));
  }));
  ASSIGN_OR_RETURN(const auto queue, QueueOf(c.output(0)));
  if (queue->options() == options) return absl::OkStatus();
  return InvalidArgument("the shared queue '%s' is of another kind, capacity, dtype or shape",
                         c.attr("shared_name").text());
}

using RequestMaker = absl::StatusOr<ObjectRef> (*)(KernelContext&, Queue&);

template <RequestMaker kMake>
absl::Status Request(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto queue, QueueOf(c.input(0)));
  if (c.attr("timeout_ms").kind() == AttrKind::kInt && c.attr("timeout_ms").integer() != -1)
    return InvalidArgument("timeout_ms must be -1, as in TensorFlow; give the run a timeout");
  if (const AttrValue& types = c.attr("component_types");
      !types.types().empty() && !std::ranges::equal(types.types(), queue->options().types))
    return InvalidArgument("the queue's components are not %s", types.ToString());
  RETURN_IF_ERROR(c.AllocateOutput(0, {}));
  ASSIGN_OR_RETURN(*c.output(0).data<ObjectRef>(), kMake(c, *queue));
  return absl::OkStatus();
}

Element Components(KernelContext& c) {
  Element components;
  for (int i = 1; i < c.num_inputs(); ++i) components.push_back(c.TakeInput(i));
  return components;
}

absl::StatusOr<ObjectRef> Enqueue(KernelContext& c, Queue& queue) {
  return queue.Enqueue(Components(c));
}

absl::StatusOr<ObjectRef> EnqueueMany(KernelContext& c, Queue& queue) {
  return queue.EnqueueRows(Components(c));
}

absl::StatusOr<ObjectRef> Dequeue(KernelContext& /*c*/, Queue& queue) { return queue.Dequeue(); }

template <bool kAcceptsFewer>
absl::StatusOr<ObjectRef> DequeueBatch(KernelContext& c, Queue& queue) {
  if (c.input(1).size() != 1)
    return InvalidArgument("n must be a scalar, not %v", c.input(1).shape());
  return queue.DequeueBatch(c.input(1).IntAt(0), kAcceptsFewer);
}

absl::StatusOr<ObjectRef> Close(KernelContext& c, Queue& queue) {
  return queue.Close(c.attr("cancel_pending_enqueues").boolean());
}

absl::Status Await(KernelContext& c) {
  ASSIGN_OR_RETURN(const ObjectRef ticket, FollowHandle(c.input(0), "ticket"));
  ASSIGN_OR_RETURN(Element element, Queue::Await(ticket, c.run()));
  RETURN_IF_ERROR(CheckElement(element, c.attr("component_types").types(), {}));
  element.push_back(Tensor::Scalar(true));
  for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(element[i]);
  return absl::OkStatus();
}

absl::Status Size(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto queue, QueueOf(c.input(0)));
  *c.output(0).data<int32_t>() = static_cast<int32_t>(queue->size());
  return absl::OkStatus();
}

absl::Status IsClosed(KernelContext& c) {
  ASSIGN_OR_RETURN(const auto queue, QueueOf(c.input(0)));
  *c.output(0).data<bool>() = queue->is_closed();
  return absl::OkStatus();
}

}  // namespace

void RegisterQueueKernels(KernelRegistry& kernels) {
  using enum Queue::Order;
  kernels.Add("FIFOQueueV2", OpenQueue<kFirstIn>, Outputs::kSetByKernel);
  kernels.Add("PaddingFIFOQueueV2", OpenQueue<kFirstIn, true>, Outputs::kSetByKernel);
  kernels.Add("PriorityQueueV2", OpenQueue<kPriority>, Outputs::kSetByKernel);
  kernels.Add("RandomShuffleQueueV2", OpenQueue<kRandom>, Outputs::kSetByKernel);

  const auto add_request = [&](std::string_view op, KernelFunction function) {
    kernels.Add(absl::StrCat(kQueueRequestPrefix, op), function, Outputs::kSetByKernel);
  };
  add_request("QueueEnqueueV2", Request<Enqueue>);
  add_request("QueueEnqueueManyV2", Request<EnqueueMany>);
  add_request("QueueDequeueV2", Request<Dequeue>);
  add_request("QueueDequeueManyV2", Request<DequeueBatch<false>>);
  add_request("QueueDequeueUpToV2", Request<DequeueBatch<true>>);
  add_request("QueueCloseV2", Request<Close>);
  kernels.Add(kQueueAwaitOp, Await, Outputs::kSetByKernel);

  kernels.Add("QueueSizeV2", Size);
  kernels.Add("QueueIsClosedV2", IsClosed);
}

}  // namespace runnel
