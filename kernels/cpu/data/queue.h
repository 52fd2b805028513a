#ifndef RUNNEL_KERNELS_CPU_DATA_QUEUE_H_
#define RUNNEL_KERNELS_CPU_DATA_QUEUE_H_

#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "framework/execution/run_context.h"
#include "kernels/cpu/data/elements.h"
#include "kernels/cpu/random/philox.h"

namespace runnel {

// One of TensorFlow 1's queues. An op makes a request, and then waits for it. Enqueues and closes
// are served in the order of their requests, and so are dequeues. Thread-safe.
class Queue final : public Object, public std::enable_shared_from_this<Queue> {
 public:
  enum class Order : uint8_t { kFirstIn, kPriority, kRandom };

  struct Options {
    friend bool operator==(const Options&, const Options&) = default;

    Order order = Order::kFirstIn;
    std::vector<DataType> types;
    std::vector<Shape> shapes;  // It may be empty. A batch is padded where a size is unknown.
    int64_t capacity = -1;      // No limit.
    int64_t min_after_dequeue = 0;
  };

  // Stands for a request. If that has not been served when the ticket goes, it is withdrawn.
  class Ticket;

  Queue(Options options, Philox random) : options_(std::move(options)), random_(random) {}

  const Options& options() const { return options_; }
  int64_t size() const;
  bool is_closed() const;

  absl::StatusOr<ObjectRef> Enqueue(Element element);
  // Each row of the components is an element.
  absl::StatusOr<ObjectRef> EnqueueRows(Element rows);
  ObjectRef Dequeue();
  // Once the queue is closed, `accepts_fewer` takes what is left.
  absl::StatusOr<ObjectRef> DequeueBatch(int64_t size, bool accepts_fewer);
  ObjectRef Close(bool cancels_enqueues);

  // Waits for what one of those has returned. A dequeue gives its element or batch.
  static absl::StatusOr<Element> Await(const ObjectRef& ticket, RunContext& run);

 private:
  struct Request {
    bool is_served = false;
    absl::Status status;

    // An enqueue has rows, of which it has added `next_row`. A close has none.
    std::optional<Element> rows;
    int64_t next_row = 0;

    int64_t wanted = 1;
    bool is_batch = false, accepts_fewer = false;
    ElementBuffer taken;
  };

  ObjectRef Submit(Request request, bool is_dequeue);
  void Withdraw(Request& request);
  absl::StatusOr<Element> Batch(const ElementBuffer& taken, BufferPool& buffers) const;

  void Serve() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // These two do what they can now, and return whether anything has changed.
  bool ServeEnqueue(Request& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool ServeDequeue(Request& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Add(Element element) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Element Remove() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void GiveBack(Request& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Options options_;
  mutable absl::Mutex mutex_;
  ElementBuffer elements_ ABSL_GUARDED_BY(mutex_);  // A heap, in a priority queue.
  PhiloxWords random_ ABSL_GUARDED_BY(mutex_);
  bool is_closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::list<Request*> enqueues_ ABSL_GUARDED_BY(mutex_), dequeues_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_DATA_QUEUE_H_
