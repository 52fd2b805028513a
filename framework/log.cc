#include "framework/log.h"

#include <mutex>
#include <utility>

namespace runnel {

namespace {

struct Listener {
  std::mutex mutex;
  LogSink sink;
};

// Never destroyed, since a compile in the background may end while the process does.
Listener& TheListener() {
  static auto* const listener = new Listener;
  return *listener;
}

}  // namespace

void SetLogSink(LogSink sink) {
  const std::lock_guard lock(TheListener().mutex);
  TheListener().sink = std::move(sink);
}

void Log(absl::FunctionRef<std::string()> message) {
  const std::lock_guard lock(TheListener().mutex);
  if (TheListener().sink != nullptr) TheListener().sink(message());
}

}  // namespace runnel
