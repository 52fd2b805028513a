#ifndef RUNNEL_FRAMEWORK_STREAM_H_
#define RUNNEL_FRAMEWORK_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/allocator.h"
#include "framework/data_type.h"

namespace runnel {

class DeviceMemory;
struct RunLimits;
class Tensor;

// A kernel that has been generated, and loaded by an accelerator.
struct DeviceCode {
  // How the blocks of one launch wait for each other, and so how they must be started.
  enum class Sync : int64_t { kNone, kCluster, kGrid };

  const void* handle;
  int64_t serial;  // No other code has had it, whatever its handle.
  int64_t blocks, threads;
  Sync sync;
  int64_t has_loop;  // If it is not zero, the kernel may run until it is stopped.
};

// An accelerator's queue, with the memory that its work uses. Work runs in the order in which it
// was queued, at any time up to the next wait. A failure shows in that wait, and nothing queued
// after it has a meaning. One thread uses a stream at a time.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  struct Piece {
    const void* from;  // Null for zeros.
    void* to;
    size_t bytes;
  };

  // A batch of matmuls of an m x k by a k x n matrix of floats, with a dense result. Strides are in
  // elements, and either the rows or the columns of an operand are dense.
  struct MatMul {
    struct Operand {
      const void* data;
      int64_t batch_stride, row_stride, column_stride;
    };

    DataType dtype;
    int64_t batch, m, n, k;
    Operand a, b;
    void* c;
  };

  // What the device itself tests before it runs some work. Both pointers are to its memory.
  struct Condition {
    const bool* flag;
    const int64_t* has_failed;  // Once this is not zero, the flag counts as false.
    bool repeats;               // The work is a loop's body, and sets the flag for its next turn.
  };

  virtual ~Stream() = default;

  // Memory may be given back while queued work still uses it. It must not outlive the stream.
  virtual Allocator& allocator() = 0;
  // The session's, whose lasting memory serves any of its streams.
  virtual const std::shared_ptr<DeviceMemory>& memory() const = 0;
  // What the stream keeps between runs for the next one.
  virtual size_t idle_bytes() const = 0;
  virtual void FreeIdle() = 0;

  // Once `limits` are reached, a wait stops the loops that the device is running, and fails with
  // their status. They must last until the run ends.
  virtual void BeginRun(const RunLimits& limits) = 0;
  // The word that such a wait sets. Generated code may read it at this address.
  virtual const int64_t* stop_flag() = 0;
  // Keeps lasting memory, which work may yet be queued on, until the run ends.
  virtual void Hold(const Tensor& tensor) = 0;

  // `from` may change as soon as this returns.
  virtual absl::Status CopyToDevice(const void* from, void* to, size_t bytes) = 0;
  // Waits, and only once if the pieces are small.
  virtual absl::Status CopyToHost(std::span<const Piece> pieces) = 0;
  virtual void CopyOnDevice(std::span<const Piece> pieces) = 0;

  // Each parameter is a word.
  virtual void Launch(const DeviceCode& code, std::span<const int64_t> parameters) = 0;
  virtual absl::Status Multiply(const MatMul& matmul) = 0;
  // The work that `queue_work` queues runs if, or while, the condition holds, and the host has no
  // part in that decision. `queue_work` is called once, and must not wait.
  virtual absl::Status RunIf(const Condition& condition,
                             absl::FunctionRef<absl::Status()> queue_work) = 0;

  virtual absl::Status Wait() = 0;
  // Waits only if queued work may yet reject its input, such as an index.
  virtual absl::Status WaitForChecks() = 0;
  // Waits, and forgets any failure, so that the run may take another way.
  virtual void Recover() = 0;
  // Waits, and makes the stream ready for another run, whether or not this one failed.
  virtual absl::Status EndRun() = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_STREAM_H_
