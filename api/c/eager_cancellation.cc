#include <atomic>
#include <map>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "api/c/c_status.h"
#include "api/c/eager_types.h"
#include "tensorflow/c/eager/c_api_experimental.h"

struct TFE_CancellationManager {
  std::atomic<TFE_CancellationToken> next_token = 0;
  std::atomic<bool> has_begun = false;  // It is set under the mutex, and ops read it without.
  absl::Mutex mutex;
  bool has_ended ABSL_GUARDED_BY(mutex) = false;
  std::map<TFE_CancellationToken, TFE_CancelCallback> callbacks ABSL_GUARDED_BY(mutex);
};

TFE_CancellationManager* TFE_NewCancellationManager() {
  return new (std::nothrow) TFE_CancellationManager;
}

void TFE_DeleteCancellationManager(TFE_CancellationManager* manager) {
  if (manager != nullptr) TFE_CancellationManagerStartCancel(manager);
  delete manager;
}

void TFE_OpSetCancellationManager(TFE_Op* op, TFE_CancellationManager* manager, TF_Status* status) {
  op->cancelled = manager == nullptr ? nullptr : &manager->has_begun;
  runnel::Report(status, absl::OkStatus);
}

void TFE_CancellationManagerStartCancel(TFE_CancellationManager* manager) {
  std::map<TFE_CancellationToken, TFE_CancelCallback> callbacks;
  {
    const absl::MutexLock lock(manager->mutex);
    if (manager->has_begun.exchange(true)) return;
    callbacks.swap(manager->callbacks);
  }
  for (const auto& [token, callback] : callbacks) callback.callback(callback.context);
  const absl::MutexLock lock(manager->mutex);
  manager->has_ended = true;
}

bool TFE_CancellationManagerIsCancelled(TFE_CancellationManager* manager) {
  const absl::MutexLock lock(manager->mutex);
  return manager->has_ended;
}

bool TFE_CancellationManagerIsCancelling(TFE_CancellationManager* manager) {
  return manager->has_begun && !TFE_CancellationManagerIsCancelled(manager);
}

TFE_CancellationToken TFE_CancellationManagerGetToken(TFE_CancellationManager* manager) {
  return manager->next_token++;
}

bool TFE_CancellationManagerRegisterCallback(TFE_CancellationManager* manager,
                                             TFE_CancellationToken token,
                                             const TFE_CancelCallback* callback,
                                             const char* /*name*/) {
  return runnel::Report<bool>(nullptr, false, [&] {
    const absl::MutexLock lock(manager->mutex);
    if (!manager->has_begun) manager->callbacks[token] = *callback;
    return !manager->has_begun;
  });
}

bool TFE_CancellationManagerTryDeregisterCallback(TFE_CancellationManager* manager,
                                                  TFE_CancellationToken token) {
  const absl::MutexLock lock(manager->mutex);
  manager->callbacks.erase(token);
  return !manager->has_begun;
}

bool TFE_CancellationManagerDeregisterCallback(TFE_CancellationManager* manager,
                                               TFE_CancellationToken token) {
  if (TFE_CancellationManagerTryDeregisterCallback(manager, token)) return true;
  const absl::MutexLock lock(manager->mutex, absl::Condition(&manager->has_ended));
  return false;
}
