#include "framework/weights/weight_store.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "framework/errors.h"

namespace runnel {
namespace {

std::string_view BytesOf(const Tensor& tensor) { return {tensor.data<char>(), tensor.byte_size()}; }

// A few samples tell most weights apart, so that only true duplicates are read in full.
size_t FingerprintOf(const Tensor& weight) {
  constexpr size_t kSamples = 32, kSampleBytes = 64;
  const std::string_view bytes = BytesOf(weight);
  std::string samples = std::to_string(bytes.size());
  for (size_t i = 0; i < kSamples; ++i)
    samples += bytes.substr(i * (bytes.size() / kSamples), kSampleBytes);
  return std::hash<std::string>()(samples);
}

}  // namespace

WeightStore::Entry& WeightStore::EntryOf(const Tensor& weight) {
  // A sweep visits every entry, so it waits for enough new bytes to make that cost negligible.
  constexpr size_t kBytesForEachVisit = 1024;
  const auto [found, is_new] = entries_.try_emplace(weight.buffer());
  Entry& entry = found->second;
  if (!is_new) return entry;
  entry.weight = weight;
  bytes_since_sweep_ += weight.buffer()->size() + Buffer::kOverhead;
  if (bytes_since_sweep_ >= kBytesForEachVisit * entries_.size()) DropOrphans();
  return entry;
}

void WeightStore::DropOrphans() {
  bytes_since_sweep_ = 0;
  // A thread that is inside GetForm holds the weight, so its entry is never an orphan.
  std::erase_if(entries_, [](const auto& entry) { return entry.second.weight.is_exclusive(); });
  std::erase_if(by_fingerprint_,
                [&](const auto& known) { return !entries_.contains(known.second); });
}

absl::StatusOr<Tensor> WeightStore::GetForm(const Tensor& weight, std::string_view name,
                                            absl::FunctionRef<absl::StatusOr<Tensor>()> make) {
  if (weight.is_borrowed()) return make();
  std::unique_lock lock(mutex_);
  Entry& entry = EntryOf(weight);
  lock.unlock();

  const std::lock_guard making(entry.mutex);
  std::vector<Form>& forms = entry.forms[{weight.data(), weight.dtype()}];
  if (const auto found = std::ranges::find(forms, name, &Form::name); found != forms.end())
    return found->value;
  const auto is_idle = [](const Form& form) { return form.value.is_exclusive(); };
  while (std::cmp_greater(std::ranges::count_if(forms, is_idle), kMaxIdleForms))
    forms.erase(std::ranges::find_if(forms, is_idle));
  ASSIGN_OR_RETURN(Tensor value, make());
  forms.push_back({std::string(name), value});
  return value;
}

Tensor WeightStore::Deduplicate(const Tensor& weight) {
  constexpr size_t kLeastBytes = size_t{16} << 10;
  // Sparse weights may have equal samples, and comparing all of those would take quadratic time.
  constexpr int kMostCandidates = 8;
  if (weight.byte_size() < kLeastBytes || weight.is_borrowed() || !weight.host_accessible() ||
      !kPlainTypes.contains(weight.dtype()))
    return weight;
  const size_t fingerprint = FingerprintOf(weight);
  const std::lock_guard lock(mutex_);
  const auto [first, end] = by_fingerprint_.equal_range(fingerprint);
  for (auto candidate = first; candidate != end; ++candidate) {
    const Tensor& known = entries_.at(candidate->second).weight;
    if (known.dtype() == weight.dtype() && known.size() == weight.size() &&
        (known.data() == weight.data() || BytesOf(known) == BytesOf(weight)))
      return known.View(weight.shape());
  }
  if (std::distance(first, end) < kMostCandidates && EntryOf(weight).weight.data() == weight.data())
    by_fingerprint_.emplace(fingerprint, weight.buffer());
  return weight;
}

void WeightStore::DropUnused() {
  const std::lock_guard lock(mutex_);
  DropOrphans();
  for (auto& [buffer, entry] : entries_) {
    // Packing may take long, and a weight that is being packed is plainly in use.
    const std::unique_lock making(entry.mutex, std::try_to_lock);
    if (!making.owns_lock()) continue;
    for (auto& [view, forms] : entry.forms)
      std::erase_if(forms, [](const Form& form) { return form.value.is_exclusive(); });
  }
}

}  // namespace runnel
