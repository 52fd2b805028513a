#include "framework/base/log.h"

#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace runnel {

namespace {

struct Listener {
  absl::Mutex mutex;
  LogSink sink ABSL_GUARDED_BY(mutex);
  std::vector<LogSink> print_listeners ABSL_GUARDED_BY(mutex);
};

// The listener is never destroyed, since a background compile may log while the process exits.
Listener& TheListener() {
  static auto* const listener = new Listener;
  return *listener;
}

}  // namespace

void SetLogSink(LogSink sink) {
  const absl::MutexLock lock(TheListener().mutex);
  TheListener().sink = std::move(sink);
}

void Log(absl::FunctionRef<std::string()> message) {
  const absl::MutexLock lock(TheListener().mutex);
  if (TheListener().sink != nullptr) TheListener().sink(message());
}

void AddPrintListener(LogSink listener) {
  const absl::MutexLock lock(TheListener().mutex);
  TheListener().print_listeners.push_back(std::move(listener));
}

void LogPrint(const std::string& text, const std::string& end) {
  const absl::MutexLock lock(TheListener().mutex);
  if (TheListener().sink != nullptr) TheListener().sink(text);
  for (const LogSink& listener : TheListener().print_listeners) listener(text + end);
}

}  // namespace runnel
