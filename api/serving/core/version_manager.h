#ifndef RUNNEL_API_SERVING_CORE_VERSION_MANAGER_H_
#define RUNNEL_API_SERVING_CORE_VERSION_MANAGER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "api/serving/core/model_config.h"
#include "api/serving/core/servable.h"

namespace runnel::serving {

// What a request asks for. With neither a version nor a label, it gets the highest version.
struct VersionQuery {
  std::string name;
  std::optional<int64_t> version = {};
  std::optional<std::string> label = {};
};

// The numbers are those of the protocol.
enum class VersionState : uint8_t { kLoading = 20, kAvailable = 30, kUnloading = 40, kEnd = 50 };

struct VersionStatus {
  int64_t version;
  VersionState state;
  absl::Status error;
};

// Keeps the loaded versions in step with a config and with the folders that it names. One thread
// of its own loads and unloads. A version goes only once what replaces it is ready, and is
// destroyed when its last request has ended. All methods are thread-safe.
class VersionManager {
 public:
  // Returns a version that is ready for traffic. `limits` stop it when the manager is destroyed.
  using Loader = std::function<absl::StatusOr<std::shared_ptr<const Servable>>(
      const std::string& name, int64_t version, const std::string& folder,
      const RunLimits& limits)>;

  struct Options {
    Clock::duration poll_interval = std::chrono::seconds(1);  // Zero looks once for each config.
    // A version that failed is also tried again whenever its files change.
    int max_retries = 5;
    Clock::duration retry_interval = std::chrono::minutes(1);
    bool allows_labels_for_unavailable = false;
  };

  VersionManager(Loader loader, const Options& options);
  ~VersionManager();

  // Replaces the whole list of models, or else changes nothing. It does not wait for loads.
  absl::Status Configure(const ModelConfigs& configs);
  // Waits until the config has been acted on, and every model has a version. With `is_patient`, it
  // waits for retries, and for folders to appear; otherwise a failure ends the wait.
  absl::Status AwaitModels(bool is_patient, const RunLimits& limits) const;

  absl::StatusOr<std::shared_ptr<const Servable>> Find(const VersionQuery& query) const;
  // The highest version first, with some that have ended.
  std::vector<VersionStatus> StatusOf(std::string_view name) const;
  ModelConfigs configs() const;
  // Whether every model has a version.
  bool is_ready() const;

 private:
  struct Version {
    VersionState state = VersionState::kLoading;
    std::shared_ptr<const Servable> servable;  // Null unless the version takes traffic.
    // These describe the last attempt to load it.
    std::string folder;
    uint64_t fingerprint = 0;
    absl::Status error;
    int failures = 0;
    std::optional<Clock::time_point> next_attempt;
  };
  struct Entry {
    std::optional<ModelConfig> config;  // Nothing once the model has left the config.
    std::map<int64_t, Version, std::greater<>> versions;
    absl::Status problem;  // Why the last look did not give all that the config asks for.
    bool may_recover = true;
  };

  absl::Status CheckLabels(const ModelConfig& config) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  static const Version* HighestAvailable(const Entry& entry);
  void Work();
  // Reconcile, LoadIfDue and DestroyDrained release the mutex while they read files, load or
  // unload.
  void Reconcile(Entry& entry) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void LoadIfDue(const std::string& name, int64_t number, const std::string& folder,
                 Version& version) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Retire(Entry& entry, const std::set<int64_t>& kept) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void DestroyDrained() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ForgetOldest() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Clock::time_point NextLook() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Loader loader_;
  const Options options_;
  std::atomic<bool> is_stopping_ = false;

  mutable absl::Mutex mutex_;
  mutable absl::CondVar changed_;
  // Only the manager's thread erases entries or changes their versions, so its references last.
  std::map<std::string, Entry, std::less<>> entries_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::shared_ptr<const Servable>> draining_ ABSL_GUARDED_BY(mutex_);
  int64_t configs_given_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t configs_applied_ ABSL_GUARDED_BY(mutex_) = 0;

  std::thread thread_;
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_VERSION_MANAGER_H_
