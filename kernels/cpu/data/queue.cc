#include "kernels/cpu/data/queue.h"

#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "framework/tensor/variant.h"
#include "kernels/cpu/data/waiting.h"

namespace runnel {
namespace {

bool ComesLater(const Element& a, const Element& b) { return a[0].IntAt(0) > b[0].IntAt(0); }

absl::Status Closed() { return absl::CancelledError("the queue is closed"); }

}  // namespace

class Queue::Ticket final : public Object {
 public:
  Ticket(std::shared_ptr<Queue> its_queue, Request its_request)
      : queue(std::move(its_queue)), request(std::move(its_request)) {}
  ~Ticket() override { queue->Withdraw(request); }

  const std::shared_ptr<Queue> queue;
  Request request;  // The queue's mutex guards it.
};

int64_t Queue::size() const {
  const absl::MutexLock lock(mutex_);
  return elements_.size();
}

bool Queue::is_closed() const {
  const absl::MutexLock lock(mutex_);
  return is_closed_;
}

absl::StatusOr<ObjectRef> Queue::Enqueue(Element element) {
  for (Tensor& component : element) component.Reshape(component.shape().WithInsertedDim(0, 1));
  return EnqueueRows(std::move(element));
}

absl::StatusOr<ObjectRef> Queue::EnqueueRows(Element rows) {
  RETURN_IF_ERROR(CountRows(rows).status());
  Element sample;
  for (Tensor& component : rows) {
    ASSIGN_OR_RETURN(component, Retain(std::move(component)));
    sample.push_back(Tensor::Borrow(component.dtype(), component.shape().From(1), nullptr));
  }
  RETURN_IF_ERROR(CheckElement(sample, options_.types, options_.shapes));
  if (options_.order == Order::kPriority && sample[0].rank() != 0)
    return InvalidArgument("a priority must be a scalar, not %v", sample[0].shape());
  Request request;
  request.rows = std::move(rows);
  return Submit(std::move(request), /*is_dequeue=*/false);
}

ObjectRef Queue::Dequeue() { return Submit({}, /*is_dequeue=*/true); }

absl::StatusOr<ObjectRef> Queue::DequeueBatch(int64_t size, bool accepts_fewer) {
  if (size < 0) return InvalidArgument("cannot dequeue %d elements", size);
  if (options_.shapes.empty())
    return InvalidArgument("only a queue that declares its shapes can give batches");
  Request request;
  request.wanted = size;
  request.is_batch = true;
  request.accepts_fewer = accepts_fewer;
  request.is_served = size == 0;
  return Submit(std::move(request), /*is_dequeue=*/true);
}

ObjectRef Queue::Close(bool cancels_enqueues) {
  Request request;
  if (cancels_enqueues) {
    const absl::MutexLock lock(mutex_);
    is_closed_ = request.is_served = true;
  }
  return Submit(std::move(request), /*is_dequeue=*/false);
}

ObjectRef Queue::Submit(Request request, bool is_dequeue) {
  const auto ticket = std::make_shared<Ticket>(shared_from_this(), std::move(request));
  const absl::MutexLock lock(mutex_);
  if (!ticket->request.is_served) (is_dequeue ? dequeues_ : enqueues_).push_back(&ticket->request);
  Serve();
  return ticket;
}

void Queue::Withdraw(Request& request) {
  const absl::MutexLock lock(mutex_);
  if (request.is_served) return;
  enqueues_.remove(&request);
  dequeues_.remove(&request);
  GiveBack(request);
  Serve();
}

absl::StatusOr<Element> Queue::Await(const ObjectRef& ticket, RunContext& run) {
  auto* const mine = dynamic_cast<Ticket*>(ticket.get());
  if (mine == nullptr) return InvalidArgument("the handle is no ticket of a queue");
  Queue& queue = *mine->queue;
  Request& request = mine->request;
  {
    const absl::MutexLock lock(queue.mutex_);
    RETURN_IF_ERROR(AwaitWithin(run.limits, queue.mutex_, absl::Condition(&request.is_served)));
  }
  RETURN_IF_ERROR(request.status);
  if (request.is_batch) return queue.Batch(request.taken, *run.buffers);
  return request.taken.empty() ? Element() : request.taken.PopFront();
}

absl::StatusOr<Element> Queue::Batch(const ElementBuffer& taken, BufferPool& buffers) const {
  if (taken.empty()) {
    Element batch;
    for (Shape shape : options_.shapes) {
      for (int axis = 0; axis < shape.rank(); ++axis)
        shape.set_dim(axis, std::max<int64_t>(shape.dim(axis), 0));
      ASSIGN_OR_RETURN(const Tensor none,
                       Tensor::Allocate(options_.types[batch.size()], shape.WithInsertedDim(0, 0)));
      batch.push_back(none);
    }
    return batch;
  }
  if (std::ranges::all_of(options_.shapes, &Shape::IsFullyKnown)) return Stack(taken, buffers);
  std::vector<Padding> paddings;
  for (const Shape& shape : options_.shapes) paddings.push_back({shape, {}});
  return StackPadded(taken, paddings, buffers);
}

void Queue::Serve() {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    while (!enqueues_.empty() && ServeEnqueue(*enqueues_.front())) {
      has_changed = true;
      if (enqueues_.front()->is_served) enqueues_.pop_front();
    }
    while (!dequeues_.empty() && ServeDequeue(*dequeues_.front())) {
      has_changed = true;
      if (dequeues_.front()->is_served) dequeues_.pop_front();
    }
  }
}

bool Queue::ServeEnqueue(Request& request) {
  if (!request.rows.has_value()) {
    if (std::exchange(is_closed_, true)) request.status = Closed();
    return request.is_served = true;
  }
  const int64_t first = request.next_row, count = request.rows->front().dim(0);
  if (is_closed_ && count > 0) request.status = Closed();
  while (request.status.ok() && request.next_row < count &&
         (options_.capacity < 0 || elements_.size() < options_.capacity))
    request.status = Add(RowOf(*request.rows, request.next_row++));
  request.is_served = !request.status.ok() || request.next_row == count;
  return request.is_served || request.next_row > first;
}

bool Queue::ServeDequeue(Request& request) {
  const int64_t had = request.taken.size();
  if (is_closed_ && had + elements_.size() < request.wanted) {
    GiveBack(request);
    if (!request.accepts_fewer || elements_.empty()) {
      request.status = absl::OutOfRangeError(absl::StrFormat(
          "the queue is closed and has insufficient elements (requested %d, current size %d)",
          request.wanted, elements_.size()));
      return request.is_served = true;
    }
    request.wanted = elements_.size();
  }
  // A batch of a priority queue is sorted, so it is taken all at once.
  if (options_.order == Order::kPriority && elements_.size() < request.wanted) return false;
  const int64_t reserve = is_closed_ ? 0 : options_.min_after_dequeue;
  while (request.status.ok() && request.taken.size() < request.wanted && elements_.size() > reserve)
    request.status = request.taken.PushBack(Remove());
  request.is_served = !request.status.ok() || request.taken.size() == request.wanted;
  return request.is_served || request.taken.size() > had;
}

absl::Status Queue::Add(Element element) {
  RETURN_IF_ERROR(elements_.PushBack(std::move(element)));
  if (options_.order == Order::kPriority)
    std::push_heap(elements_.begin(), elements_.end(), ComesLater);
  return absl::OkStatus();
}

Element Queue::Remove() {
  if (options_.order == Order::kFirstIn) return elements_.PopFront();
  if (options_.order == Order::kPriority) {
    std::pop_heap(elements_.begin(), elements_.end(), ComesLater);
  } else {
    std::swap(elements_[random_.Next() % elements_.size()], elements_[elements_.size() - 1]);
  }
  return elements_.PopBack();
}

void Queue::GiveBack(Request& request) {
  while (!request.taken.empty()) {
    // Taking each element out of the request frees the room that it needs in the queue.
    Element element = request.taken.PopBack();
    request.status.Update(options_.order == Order::kFirstIn
                              ? elements_.PushFront(std::move(element))
                              : Add(std::move(element)));
  }
}

}  // namespace runnel
