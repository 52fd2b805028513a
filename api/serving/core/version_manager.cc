#include "api/serving/core/version_manager.h"

#include <malloc.h>

#include <algorithm>
#include <ranges>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "api/engine/guard.h"
#include "api/serving/core/log.h"
#include "framework/base/errors.h"

namespace runnel::serving {
namespace {

// How often the manager looks at draining versions, and a waiter at its limits.
constexpr std::chrono::milliseconds kTick{10};
// The history that status requests can see.
constexpr size_t kMaxEndedVersions = 100, kMaxRemovedModels = 1000;

template <typename Function>
auto Unlocked(absl::Mutex& mutex, Function function) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
  mutex.unlock();
  auto result = function();
  mutex.lock();
  return result;
}

}  // namespace

VersionManager::VersionManager(Loader loader, const Options& options)
    : loader_(std::move(loader)), options_(options), thread_([this] { Work(); }) {}

VersionManager::~VersionManager() {
  {
    const absl::MutexLock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.SignalAll();
  thread_.join();
}

absl::Status VersionManager::CheckLabels(const ModelConfig& config) const {
  const Entry none;
  const auto found = entries_.find(config.name);
  const Entry& entry = found == entries_.end() ? none : found->second;
  for (const auto& [label, number] : config.labels) {
    const bool is_new = !entry.config.has_value() || !entry.config->labels.contains(label);
    if (is_new ? options_.allows_labels_for_unavailable : entry.config->labels.at(label) == number)
      continue;
    const auto version = entry.versions.find(number);
    if (version == entry.versions.end() || version->second.servable == nullptr) {
      return FailedPrecondition(
          "Request to assign label to version %d of model %s, which is not currently available for "
          "inference",
          number, config.name);
    }
  }
  return absl::OkStatus();
}

absl::Status VersionManager::Configure(const ModelConfigs& configs) {
  RETURN_IF_ERROR(CheckConfigs(configs));
  const absl::MutexLock lock(mutex_);
  for (const ModelConfig& config : configs) RETURN_IF_ERROR(CheckLabels(config));
  for (auto& [name, entry] : entries_) entry.config.reset();
  for (const ModelConfig& config : configs) entries_[config.name].config = config;
  ++configs_given_;
  changed_.SignalAll();
  return absl::OkStatus();
}

absl::Status VersionManager::AwaitModels(bool is_patient, const RunLimits& limits) const {
  const absl::MutexLock lock(mutex_);
  for (const int64_t wanted = configs_given_;;
       changed_.WaitWithTimeout(&mutex_, absl::FromChrono(kTick))) {
    RETURN_IF_ERROR(limits.Check());
    if (configs_applied_ < wanted) continue;
    bool is_settled = true;
    for (const auto& [name, entry] : entries_) {
      if (!entry.config.has_value()) continue;
      // A model that falls back on older versions serves; one that lacks a named version does not.
      if (HighestAvailable(entry) != nullptr &&
          (entry.problem.ok() || !entry.config->only_versions.has_value()))
        continue;
      if (!entry.problem.ok() && !(is_patient && entry.may_recover))
        return WithContext(entry.problem, absl::StrCat("model ", name));
      is_settled = false;
    }
    if (is_settled) return absl::OkStatus();
  }
}

const VersionManager::Version* VersionManager::HighestAvailable(const Entry& entry) {
  for (const auto& [number, version] : entry.versions) {
    if (version.servable != nullptr) return &version;
  }
  return nullptr;
}

absl::StatusOr<std::shared_ptr<const Servable>> VersionManager::Find(
    const VersionQuery& query) const {
  if (query.name.empty()) return InvalidArgument("ModelSpec has no name specified.");
  std::optional<int64_t> number = query.version;
  const absl::MutexLock lock(mutex_);
  const auto found = entries_.find(query.name);
  const Entry* const entry = found == entries_.end() ? nullptr : &found->second;
  if (query.label.has_value()) {
    if (entry == nullptr || !entry->config.has_value() ||
        !entry->config->labels.contains(*query.label))
      return InvalidArgument("Unrecognized servable version label: %s", *query.label);
    number = entry->config->labels.at(*query.label);
  }
  if (!number.has_value()) {
    const Version* const highest = entry == nullptr ? nullptr : HighestAvailable(*entry);
    if (highest != nullptr) return highest->servable;
    return NotFound("Servable not found for request: Latest(%s)", query.name);
  }
  if (entry != nullptr) {
    const auto version = entry->versions.find(*number);
    if (version != entry->versions.end() && version->second.servable != nullptr)
      return version->second.servable;
  }
  return NotFound("Servable not found for request: Specific(%s, %d)", query.name, *number);
}

std::vector<VersionStatus> VersionManager::StatusOf(std::string_view name) const {
  std::vector<VersionStatus> statuses;
  const absl::MutexLock lock(mutex_);
  if (const auto entry = entries_.find(name); entry != entries_.end()) {
    for (const auto& [number, version] : entry->second.versions)
      statuses.push_back({number, version.state, version.error});
  }
  return statuses;
}

ModelConfigs VersionManager::configs() const {
  ModelConfigs configs;
  const absl::MutexLock lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (entry.config.has_value()) configs.push_back(*entry.config);
  }
  return configs;
}

bool VersionManager::is_ready() const {
  const absl::MutexLock lock(mutex_);
  return std::ranges::all_of(entries_ | std::views::values, [](const Entry& entry) {
    return !entry.config.has_value() || HighestAvailable(entry) != nullptr;
  });
}

void VersionManager::Work() {
  const absl::MutexLock lock(mutex_);
  for (Clock::time_point next_look = Clock::time_point::max(); !is_stopping_;) {
    if (configs_applied_ < configs_given_ || Clock::now() >= next_look) {
      const int64_t given = configs_given_;
      for (auto& [name, entry] : entries_) {
        if (!is_stopping_) Reconcile(entry);
        DestroyDrained();
      }
      ForgetOldest();
      configs_applied_ = given;
      next_look = NextLook();
      changed_.SignalAll();
    } else {
      const Clock::duration longest = draining_.empty() ? std::chrono::hours(1) : kTick;
      changed_.WaitWithTimeout(&mutex_,
                               absl::FromChrono(std::min(next_look - Clock::now(), longest)));
      DestroyDrained();
    }
  }
}

Clock::time_point VersionManager::NextLook() const {
  const Clock::time_point now = Clock::now();
  Clock::time_point next = Clock::time_point::max();
  // An attempt stays overdue for as long as its base path cannot be read.
  const auto soon =
      std::clamp<Clock::duration>(options_.retry_interval, kTick, std::chrono::seconds(1));
  if (options_.poll_interval.count() > 0) next = now + options_.poll_interval;
  for (const auto& [name, entry] : entries_) {
    for (const auto& [number, version] : entry.versions) {
      if (version.next_attempt.has_value())
        next = std::min(next, std::max(*version.next_attempt, now + soon));
    }
  }
  return next;
}

void VersionManager::Reconcile(Entry& entry) {
  if (!entry.config.has_value()) return Retire(entry, {});
  const ModelConfig config = *entry.config;
  const auto report = [&](const absl::Status& problem, bool may_recover) {
    if (absl::IsNotFound(problem) && may_recover && problem != entry.problem)
      LogLine(absl::StrCat("model ", config.name, ": ", problem.message()));
    entry.problem = problem;
    entry.may_recover = may_recover;
  };
  const bool polls = options_.poll_interval.count() > 0;
  const auto folders = Unlocked(mutex_, [&] { return ListVersions(config.base_path); });
  // A folder that cannot be read, such as a mount that has gone away, unloads nothing.
  if (!folders.ok()) return report(folders.status(), polls);

  std::set<int64_t> kept;
  int64_t serving = 0;
  const Version* failed = nullptr;
  for (const auto& [number, folder] : *folders | std::views::reverse) {
    if (serving == config.max_versions || is_stopping_) break;
    if (config.only_versions.has_value() && !config.only_versions->contains(number)) continue;
    kept.insert(number);
    Version& version = entry.versions[number];
    LoadIfDue(config.name, number, folder, version);
    serving += version.servable != nullptr ? 1 : 0;
    if (failed == nullptr && !version.error.ok()) failed = &version;
  }
  if (failed != nullptr) {
    entry.problem = failed->error;
    entry.may_recover = failed->next_attempt.has_value();
  } else if (kept.empty()) {
    report(NotFound("No versions of servable %s found under base path %s. A version is a folder "
                    "whose name is a number",
                    config.name, config.base_path),
           polls);
  } else {
    report(absl::OkStatus(), true);
  }
  // What is serving stays for as long as nothing that should replace it can.
  if (failed != nullptr && serving == 0) {
    for (const auto& [number, version] : entry.versions) {
      if (version.servable != nullptr) kept.insert(number);
    }
  }
  // A config that came during a load may want other versions, and gets its own look next.
  if (entry.config == config) Retire(entry, kept);
}

void VersionManager::LoadIfDue(const std::string& name, int64_t number, const std::string& folder,
                               Version& version) {
  if (version.servable != nullptr && version.folder == folder && version.error.ok()) return;
  const uint64_t fingerprint = Unlocked(mutex_, [&] { return FingerprintOf(folder); });
  if (version.error.ok() || version.folder != folder || version.fingerprint != fingerprint) {
    version.failures = 0;
  } else if (!version.next_attempt.has_value() || Clock::now() < *version.next_attempt) {
    return;
  }
  version.folder = folder;
  version.fingerprint = fingerprint;
  if (version.servable == nullptr) version.state = VersionState::kLoading;

  std::shared_ptr<const Servable> loaded;
  bool has_changed = false;
  const Clock::time_point start = Clock::now();
  version.error = Unlocked(mutex_, [&] {
    const absl::Status status = Guard([&]() -> absl::Status {
      ASSIGN_OR_RETURN(auto servable, loader_(name, number, folder, {.cancelled = &is_stopping_}));
      // A part of a vocabulary loads as well as the whole does.
      has_changed = FingerprintOf(folder) != fingerprint;
      if (has_changed) return absl::UnavailableError("its files changed while it was loading");
      loaded = std::move(servable);
      return absl::OkStatus();
    });
    malloc_trim(0);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    LogLine(status.ok() ? absl::StrFormat("model %s version %d is available, after %.2f s", name,
                                          number, seconds)
                        : absl::StrFormat("model %s version %d failed to load from %s: %s", name,
                                          number, folder, status.ToString()));
    return status;
  });
  version.next_attempt.reset();
  if (loaded != nullptr) {
    if (version.servable != nullptr) draining_.push_back(std::move(version.servable));
    version.servable = std::move(loaded);
    version.state = VersionState::kAvailable;
  } else if (has_changed || ++version.failures <= options_.max_retries) {
    const Clock::duration soon =
        std::min<Clock::duration>(options_.retry_interval, std::chrono::seconds(1));
    version.next_attempt = Clock::now() + (has_changed ? soon : options_.retry_interval);
  } else if (version.servable == nullptr) {
    version.state = VersionState::kEnd;
  }
}

void VersionManager::Retire(Entry& entry, const std::set<int64_t>& kept) {
  size_t ended = 0;
  for (auto at = entry.versions.begin(); at != entry.versions.end();) {
    Version& version = at->second;
    if (!kept.contains(at->first)) {
      version.next_attempt.reset();
      version.folder.clear();
      if (version.servable != nullptr) {
        draining_.push_back(std::move(version.servable));
        version.state = VersionState::kUnloading;
      } else if (version.state != VersionState::kUnloading) {
        version.state = VersionState::kEnd;
        if (++ended > kMaxEndedVersions) {
          at = entry.versions.erase(at);
          continue;
        }
      }
    }
    ++at;
  }
}

void VersionManager::DestroyDrained() {
  // Nothing hands these out any more, so a count of one cannot rise.
  const auto is_idle = [](const auto& servable) { return servable.use_count() == 1; };
  for (auto idle = std::ranges::find_if(draining_, is_idle); idle != draining_.end();
       idle = std::ranges::find_if(draining_, is_idle)) {
    std::shared_ptr<const Servable> servable = std::move(*idle);
    draining_.erase(idle);
    const std::string name = servable->name();
    const int64_t number = servable->version();
    mutex_.unlock();
    servable.reset();
    // The allocator would otherwise keep the pages.
    malloc_trim(0);
    LogLine(absl::StrCat("model ", name, " version ", number, " is unloaded"));
    mutex_.lock();
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) continue;
    const auto version = entry->second.versions.find(number);
    if (version != entry->second.versions.end() &&
        version->second.state == VersionState::kUnloading)
      version->second.state = VersionState::kEnd;
  }
}

void VersionManager::ForgetOldest() {
  size_t removed = 0;
  std::erase_if(entries_, [&](const auto& item) {
    const Entry& entry = item.second;
    return !entry.config.has_value() && HighestAvailable(entry) == nullptr &&
           (entry.versions.empty() || ++removed > kMaxRemovedModels);
  });
}

}  // namespace runnel::serving
