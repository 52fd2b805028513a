#include "framework/log.h"

#include <mutex>
#include <utility>
#include <vector>

namespace runnel {

namespace {

struct Listener {
  std::mutex mutex;
  LogSink sink;
  std::vector<LogSink> print_listeners;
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

void AddPrintListener(LogSink listener) {
  const std::lock_guard lock(TheListener().mutex);
  TheListener().print_listeners.push_back(std::move(listener));
}

void LogPrint(const std::string& text, const std::string& end) {
  const std::lock_guard lock(TheListener().mutex);
  if (TheListener().sink != nullptr) TheListener().sink(text);
  for (const LogSink& listener : TheListener().print_listeners) listener(text + end);
}

}  // namespace runnel
