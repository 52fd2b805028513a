#ifndef RUNNEL_COMMON_RUNTIME_SESSION_IDLE_WORKSPACES_H_
#define RUNNEL_COMMON_RUNTIME_SESSION_IDLE_WORKSPACES_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <vector>

#include "common_runtime/session/workspace.h"

namespace runnel {

// The pool of workspaces that no call of a session is using. The pool bounds the memory that they
// keep, all plans together, and frees what a burst of calls has left behind. It is not thread-safe.
class IdleWorkspaces {
 public:
  using Clock = std::chrono::steady_clock;

  struct Limits {
    size_t host_bytes = size_t{512} << 20, device_bytes = size_t{2} << 30;
    // Once other calls have gone on for this long without it, a workspace's memory is freed.
    Clock::duration lifetime = std::chrono::seconds(2);
  };

  explicit IdleWorkspaces(const Limits& limits) : limits_(limits) {}

  // Returns the executable's most recently used workspace, or null if it has none that is idle.
  std::unique_ptr<Workspace> Take(const Executable& executable);
  void Put(std::unique_ptr<Workspace> workspace);
  // Destroys the workspaces of retired executables.
  void DropRetired();

  size_t host_bytes() const { return host_bytes_; }

 private:
  struct Entry {
    std::unique_ptr<Workspace> workspace;
    size_t host_bytes, device_bytes;
    // This is when a sweep first found the workspace idle.
    Clock::time_point since = {};
  };

  void Sweep();
  void Discount(Entry& entry);

  const Limits limits_;
  // The most recently used entry comes last.
  std::vector<Entry> entries_;
  size_t host_bytes_ = 0, device_bytes_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_SESSION_IDLE_WORKSPACES_H_
