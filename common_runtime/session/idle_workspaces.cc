#include "common_runtime/session/idle_workspaces.h"

#include <utility>

namespace runnel {

void IdleWorkspaces::Discount(Entry& entry) {
  host_bytes_ -= std::exchange(entry.host_bytes, 0);
  device_bytes_ -= std::exchange(entry.device_bytes, 0);
}

std::unique_ptr<Workspace> IdleWorkspaces::Take(const Executable& executable) {
  for (size_t i = entries_.size(); i-- > 0;) {
    if (&entries_[i].workspace->executable() != &executable) continue;
    Discount(entries_[i]);
    std::unique_ptr<Workspace> workspace = std::move(entries_[i].workspace);
    entries_.erase(entries_.begin() + i);
    return workspace;
  }
  return nullptr;
}

void IdleWorkspaces::Put(std::unique_ptr<Workspace> workspace) {
  // Less idle memory than this is not worth a sweep, which would make a short call read the clock.
  constexpr size_t kNegligibleBytes = size_t{4} << 20;
  if (workspace->executable().is_retired()) return;
  const bool others_hold_much = host_bytes_ + device_bytes_ > kNegligibleBytes;
  const size_t host = workspace->idle_host_bytes(), device = workspace->idle_device_bytes();
  entries_.push_back({std::move(workspace), host, device});
  host_bytes_ += host;
  device_bytes_ += device;
  if (others_hold_much || host_bytes_ > limits_.host_bytes || device_bytes_ > limits_.device_bytes)
    Sweep();
}

void IdleWorkspaces::Sweep() {
  const Clock::time_point now = Clock::now();
  for (Entry& entry : entries_) {
    if (entry.since == Clock::time_point()) entry.since = now;
    const bool is_over_limit = (entry.host_bytes > 0 && host_bytes_ > limits_.host_bytes) ||
                               (entry.device_bytes > 0 && device_bytes_ > limits_.device_bytes);
    const bool has_expired =
        entry.host_bytes + entry.device_bytes > 0 && now - entry.since > limits_.lifetime;
    if (!is_over_limit && !has_expired) continue;
    entry.workspace->FreeIdle();
    Discount(entry);
  }
}

void IdleWorkspaces::DropRetired() {
  std::erase_if(entries_, [&](Entry& entry) {
    if (!entry.workspace->executable().is_retired()) return false;
    Discount(entry);
    return true;
  });
}

}  // namespace runnel
