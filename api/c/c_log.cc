#include <atomic>
#include <deque>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/c/c_status.h"
#include "framework/base/log.h"
#include "runnel/c_api.h"

namespace runnel {
namespace {

// The messages that wait for Runnel_TakeLogMessage.
class LogQueue {
 public:
  // It is never destroyed, since a compile in the background may end while the process does.
  static LogQueue& Get() {
    static auto* const queue = new LogQueue;
    return *queue;
  }

  void Add(const std::string& message) {
    constexpr size_t kMaxMessages = 1024, kMaxMessageBytes = 16 << 10;
    const absl::MutexLock lock(mutex_);
    if (messages_.size() == kMaxMessages) messages_.pop_front();
    messages_.push_back(message.substr(0, kMaxMessageBytes));
    has_any_ = true;
  }

  std::optional<std::string> Take() {
    // Hosts ask after every call, so the usual answer takes no lock.
    if (!has_any_) return std::nullopt;
    const absl::MutexLock lock(mutex_);
    if (messages_.empty()) return std::nullopt;
    std::string message = std::move(messages_.front());
    messages_.pop_front();
    has_any_ = !messages_.empty();
    return message;
  }

 private:
  absl::Mutex mutex_;
  std::deque<std::string> messages_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> has_any_ = false;
};

}  // namespace
}  // namespace runnel

void Runnel_SetLogCallback(void (*callback)(const char* message, void* argument), void* argument) {
  if (callback == nullptr) return runnel::SetLogSink(nullptr);
  runnel::SetLogSink([=](const std::string& message) { callback(message.c_str(), argument); });
}

void Runnel_QueueLog() {
  runnel::SetLogSink([](const std::string& message) { runnel::LogQueue::Get().Add(message); });
}

TF_Buffer* Runnel_TakeLogMessage() {
  return runnel::OrNull<TF_Buffer>([] {
    const std::optional<std::string> message = runnel::LogQueue::Get().Take();
    return message.has_value() ? TF_NewBufferFromString(message->data(), message->size()) : nullptr;
  });
}

void TF_RegisterLogListener(void (*listener)(const char* message)) {
  runnel::AddPrintListener([=](const std::string& message) { listener(message.c_str()); });
}
