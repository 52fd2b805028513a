#ifndef RUNNEL_FRAMEWORK_STREAM_H_
#define RUNNEL_FRAMEWORK_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/status.h"
#include "framework/allocator.h"

namespace runnel {

class Tensor;

// A kernel that has been generated, and loaded by an accelerator.
struct DeviceCode {
  static constexpr size_t kMaxParameters = 24;

  const void* handle;
  int64_t serial;  // No other code has had it, whatever its handle.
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

  virtual ~Stream() = default;

  // Memory may be given back while queued work still uses it. It must not outlive the stream.
  virtual Allocator& allocator() = 0;
  // Memory for any stream of the accelerator. It is slow to get and to give back.
  virtual Allocator& lasting_allocator() = 0;

  // Keeps lasting memory, which work may yet be queued on, until the run ends.
  virtual void Hold(const Tensor& tensor) = 0;

  // `from` may change as soon as this returns.
  virtual absl::Status CopyToDevice(const void* from, void* to, size_t bytes) = 0;
  // Waits.
  virtual absl::Status CopyToHost(const void* from, void* to, size_t bytes) = 0;
  virtual void CopyOnDevice(std::span<const Piece> pieces) = 0;

  // Runs all the blocks at once, so that they may wait for each other. Each parameter is a word.
  virtual void LaunchTogether(const DeviceCode& code, int blocks, int threads,
                              std::span<const int64_t> parameters) = 0;

  virtual absl::Status Wait() = 0;
  // Waits only if queued work may yet reject its input, such as an index.
  virtual absl::Status WaitForChecks() = 0;
  // Waits, and makes the stream ready for another run, whether or not this one failed.
  virtual absl::Status EndRun() = 0;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_STREAM_H_
