#ifndef RUNNEL_FRAMEWORK_EXECUTION_STREAM_H_
#define RUNNEL_FRAMEWORK_EXECUTION_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "framework/memory/allocator.h"
#include "framework/tensor/data_type.h"

namespace runnel {

class DeviceMemory;
struct RunLimits;
class Tensor;

// DeviceCode is a generated kernel that an accelerator has loaded.
struct DeviceCode {
  // Sync says how the blocks of one launch wait for each other, which decides how they must be
  // launched.
  enum class Sync : int64_t { kNone, kCluster, kGrid };

  const void* handle;
  int64_t serial;  // The serial number is unique, even where a handle is reused.
  int64_t blocks, threads;
  Sync sync;
  int64_t has_loop;  // A kernel with a loop may run until the host stops it.
};

// A Stream is an accelerator's work queue, with the memory that the work uses. Work runs in the
// order in which it was queued, at any time up to the next wait. That wait reports any failure, and
// the results of work queued after a failure are undefined. One thread uses a stream at a time.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  struct Piece {
    const void* from;  // A null source stands for zeros.
    void* to;
    size_t bytes;
  };

  // MatMul describes a batch of matmuls of an m x k by a k x n matrix of floats, with a dense
  // result. Strides are in elements, and either the rows or the columns of an operand are dense.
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

  // A Condition is a flag that the device itself tests before it runs some work. Both pointers are
  // to device memory.
  struct Condition {
    const bool* flag;
    const int64_t* has_failed;  // Once this word is not zero, the flag counts as false.
    bool repeats;  // The work is a loop's body, and sets the flag for the next iteration.
  };

  virtual ~Stream() = default;

  // Returns the allocator for this stream's work. Its memory may be freed while queued work still
  // uses it, and must not outlive the stream.
  virtual Allocator& allocator() = 0;
  // Returns the session's device memory, whose lasting allocations any of its streams may use.
  virtual const std::shared_ptr<DeviceMemory>& memory() const = 0;
  // Returns the bytes that the stream keeps between runs for reuse.
  virtual size_t idle_bytes() const = 0;
  virtual void FreeIdle() = 0;

  // Starts a run. Once `limits` are reached, a wait stops the loops that the device is running, and
  // returns the limits' status. `limits` must stay alive until the run ends.
  virtual void BeginRun(const RunLimits& limits) = 0;
  // Returns the address of the word that a wait sets to stop those loops. Generated code may read
  // it.
  virtual const int64_t* stop_flag() = 0;
  // Keeps a tensor in lasting memory alive until the run ends, since queued work may still use it.
  virtual void Hold(const Tensor& tensor) = 0;

  // Queues a copy. The caller may change `from` as soon as this method returns.
  virtual absl::Status CopyToDevice(const void* from, void* to, size_t bytes) = 0;
  // Copies the pieces and waits for them. Small pieces share a single wait.
  virtual absl::Status CopyToHost(std::span<const Piece> pieces) = 0;
  virtual void CopyOnDevice(std::span<const Piece> pieces) = 0;

  // Queues a generated kernel, each of whose parameters is one 64-bit word.
  virtual void Launch(const DeviceCode& code, std::span<const int64_t> parameters) = 0;
  virtual absl::Status Multiply(const MatMul& matmul) = 0;
  // The work that `queue_work` queues runs if, or while, the condition holds, and the host has no
  // part in that decision. `queue_work` is called once, and must not wait.
  virtual absl::Status RunIf(const Condition& condition,
                             absl::FunctionRef<absl::Status()> queue_work) = 0;

  virtual absl::Status Wait() = 0;
  // Waits only if queued work may still reject one of its inputs, such as an index.
  virtual absl::Status WaitForChecks() = 0;
  // Waits, and clears any failure, so that the run can continue on a fallback path.
  virtual void Recover() = 0;
  // Waits, and makes the stream ready for another run, whether or not this one failed.
  virtual absl::Status EndRun() = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_STREAM_H_
