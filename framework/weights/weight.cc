#include "framework/weights/weight.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/weights/cached_weight.h"

namespace runnel {
namespace {

// The plain elements are kept under this name when they exist beside the panels or the narrow
// weight.
constexpr std::string_view kPlainForm = "plain";

// A few samples tell most weights apart, so that only true duplicates are read in full.
size_t FingerprintOf(const Tensor& elements) {
  constexpr size_t kSamples = 32, kSampleBytes = 64;
  const std::string_view bytes = elements.bytes();
  std::string samples = std::to_string(bytes.size());
  for (size_t i = 0; i < kSamples; ++i)
    samples += bytes.substr(i * (bytes.size() / kSamples), kSampleBytes);
  return std::hash<std::string>()(samples);
}

// malloc keeps what is freed between other allocations, so the pages go back to the system first.
void DiscardPages(char* bytes, size_t size) {
  const auto page = static_cast<size_t>(getpagesize());
  const size_t lead = -reinterpret_cast<uintptr_t>(bytes) % page;
  if (size >= lead + page) madvise(bytes + lead, (size - lead) / page * page, MADV_DONTNEED);
}

void Free(Tensor tensor) {
  if (tensor.is_exclusive() && tensor.host_accessible())
    DiscardPages(tensor.data<char>(), tensor.byte_size());
}

// Packs a matrix whose columns are dense, such as a tied embedding, which is often half of a model.
// Each piece of it is given back as soon as it is packed, so the two copies never both take memory.
void PackAndDiscard(Tensor& plain, const Panels& panels, Tensor& packed, Workers& workers) {
  constexpr int64_t kPieceElements = 1 << 21;
  const int64_t step = RoundUp(CeilDiv(kPieceElements, panels.rows), panels.width);
  const size_t element_bytes = ElementSize(plain.dtype()),
               column_bytes = panels.rows * element_bytes;
  for (int64_t first = 0; first < panels.columns; first += step) {
    Panels piece = panels;
    piece.columns = std::min(step, panels.columns - first);
    char* const source = plain.data<char>() + first * column_bytes;
    piece.Pack(source, element_bytes, packed.data<char>() + first * column_bytes, workers);
    DiscardPages(source, piece.columns * column_bytes);
  }
}

absl::StatusOr<Tensor> PackCopy(const Tensor& plain, const Panels& panels, Workers& workers) {
  ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(plain.dtype(), {panels.size()}));
  panels.Pack(plain.data(), ElementSize(plain.dtype()), packed.data(), workers);
  return packed;
}

}  // namespace

bool Weight::Suits(const Tensor& tensor) {
  return tensor.byte_size() >= kLeastBytes && kPlainTypes.contains(tensor.dtype()) &&
         !tensor.is_borrowed() && tensor.host_accessible();
}

Weight::Weight(const Tensor& elements)
    : dtype_(elements.dtype()),
      size_(elements.size()),
      fingerprint_(FingerprintOf(elements)),
      stored_{elements.View({size_})} {}

Weight::Weight(std::shared_ptr<Weight> narrow, Dequantization dequantization)
    : dtype_(DataType::kFloat32),
      size_(narrow->size()),
      narrow_(std::move(narrow)),
      dequantization_(std::move(dequantization)),
      fingerprint_(narrow_->fingerprint()) {}

Weight::~Weight() = default;

StoredElements Weight::stored() const {
  const absl::MutexLock lock(mutex_);
  return stored_;
}

bool Weight::is_packed() const { return stored().panels.has_value(); }

bool Weight::Equals(const Weight& other) const {
  if (this == &other) return true;
  if (fingerprint_ != other.fingerprint_ || (narrow_ == nullptr) != (other.narrow_ == nullptr))
    return false;
  if (narrow_ == nullptr) return stored().Equals(other.stored());
  return dequantization_ == other.dequantization_ && narrow_->Equals(*other.narrow_);
}

void Weight::ReadRows(int64_t row_size, int64_t count, absl::FunctionRef<int64_t(int64_t)> row_at,
                      void* to, Workers& workers) const {
  const StoredElements source = (narrow_ != nullptr ? *narrow_ : *this).stored();
  const DataType stored_dtype = source.elements.dtype();
  const size_t row_bytes = row_size * ElementSize(dtype_);
  ParallelFor(workers, count, 2.0 * static_cast<double>(row_size), [&](int64_t begin, int64_t end) {
    std::vector<char> narrow(narrow_ != nullptr ? row_size * ElementSize(stored_dtype) : 0);
    for (int64_t i = begin; i < end; ++i) {
      const int64_t first = row_at(i) * row_size;
      void* const row = static_cast<char*>(to) + i * row_bytes;
      source.Read(first, row_size, narrow_ != nullptr ? narrow.data() : row);
      if (narrow_ == nullptr) continue;
      dequantization_.Apply(stored_dtype, narrow.data(), first, row_size, static_cast<float*>(row));
    }
  });
}

absl::StatusOr<Tensor> Weight::UnpackLocked() const {
  if (narrow_ == nullptr && !stored_.panels.has_value()) return stored_.elements;
  const auto kept = std::ranges::find(forms_, kPlainForm, &NamedForm::name);
  if (kept != forms_.end()) return kept->value;
  ASSIGN_OR_RETURN(Tensor plain, Tensor::Allocate(dtype_, {size_}));
  if (narrow_ == nullptr) {
    stored_.Read(0, size_, plain.data());
  } else {
    ASSIGN_OR_RETURN(const Tensor narrow, narrow_->Unpack());
    dequantization_.Apply(narrow.dtype(), narrow.data(), 0, size_, plain.data<float>());
  }
  return plain;
}

absl::StatusOr<Tensor> Weight::Unpack() const {
  const absl::MutexLock lock(mutex_);
  return UnpackLocked();
}

absl::StatusOr<Tensor> Weight::Plain() {
  const absl::MutexLock lock(mutex_);
  if (narrow_ == nullptr && !stored_.panels.has_value()) {
    if (cached_ != nullptr && !cached_->is_shared()) ShareStored();
    return stored_.elements;
  }
  if (const Tensor* found = FindForm(kPlainForm)) return *found;
  ASSIGN_OR_RETURN(Tensor plain, UnpackLocked());
  return AddForm(kPlainForm, std::move(plain));
}

const Tensor* Weight::FindForm(std::string_view name) {
  const auto found = std::ranges::find(forms_, name, &NamedForm::name);
  if (found != forms_.end()) return &found->value;
  const auto is_idle = [](const NamedForm& form) { return form.value.is_exclusive(); };
  while (std::cmp_greater(std::ranges::count_if(forms_, is_idle), kMaxIdleForms))
    forms_.erase(std::ranges::find_if(forms_, is_idle));
  std::optional<Tensor> mapped = cached_ != nullptr ? cached_->FindForm(name) : std::nullopt;
  if (!mapped.has_value()) return nullptr;
  return &forms_.emplace_back(std::string(name), *std::move(mapped)).value;
}

Tensor Weight::AddForm(std::string_view name, Tensor value) {
  if (cached_ != nullptr && value.host_accessible()) {
    if (!cached_->is_shared()) ShareStored();
    Free(std::exchange(value, cached_->ShareForm(name, value)));
  }
  return forms_.emplace_back(std::string(name), std::move(value)).value;
}

absl::StatusOr<Tensor> Weight::Form(std::string_view name, Maker make) {
  const absl::MutexLock lock(mutex_);
  if (const Tensor* found = FindForm(name)) return *found;
  ASSIGN_OR_RETURN(Tensor plain, UnpackLocked());
  ASSIGN_OR_RETURN(Tensor value, make(std::exchange(plain, {})));
  return AddForm(name, std::move(value));
}

absl::StatusOr<Tensor> Weight::Packed(const Panels& panels, Workers& workers,
                                      const Lender& scratch) {
  const absl::MutexLock lock(mutex_);
  if (stored_.panels == panels) return stored_.elements;
  const std::string name = panels.Name();
  if (const Tensor* found = FindForm(name)) return *found;
  // Panels that a kernel is still reading cannot be replaced, so the new panels then become a
  // separate form.
  if (narrow_ == nullptr && panels.Covers(size_) &&
      (!stored_.panels.has_value() || stored_.elements.is_exclusive())) {
    if (scratch == nullptr || !PackInPlace(panels, workers, scratch))
      RETURN_IF_ERROR(Repack(panels, workers));
    if (cached_ != nullptr) ShareStored();
    return stored_.elements;
  }
  ASSIGN_OR_RETURN(Tensor plain, UnpackLocked());
  ASSIGN_OR_RETURN(Tensor packed, PackCopy(std::exchange(plain, {}), panels, workers));
  return AddForm(name, std::move(packed));
}

// A second pass through scratch memory costs less than the page faults of a new buffer. All but
// small weights ask for the same size of it, so that they all reuse one buffer.
bool Weight::PackInPlace(const Panels& panels, Workers& workers, const Lender& scratch) {
  constexpr int64_t kSmall = 256 << 10, kLarge = 16 << 20;
  Tensor& own = stored_.elements;
  const auto bytes = static_cast<int64_t>(own.byte_size());
  if (stored_.panels.has_value() || !own.is_exclusive() || panels.size() != size_ ||
      bytes > kLarge || own.buffer()->size() > 2 * own.byte_size())
    return false;
  auto* const plain = static_cast<char*>(scratch(bytes > kSmall ? kLarge : kSmall));
  if (plain == nullptr) return false;
  const char* const source = own.data<char>();
  ParallelFor(workers, bytes, 0.05, [&](int64_t begin, int64_t end) {
    std::memcpy(plain + begin, source + begin, end - begin);
  });
  panels.Pack(plain, ElementSize(dtype_), own.data(), workers);
  stored_.panels = panels;
  return true;
}

absl::Status Weight::Repack(const Panels& panels, Workers& workers) {
  Tensor& own = stored_.elements;
  if (!stored_.panels.has_value() && own.is_exclusive() && panels.matrices == 1 &&
      panels.row_stride == 1 && panels.column_stride == panels.rows &&
      panels.rows == panels.padded_rows()) {
    ASSIGN_OR_RETURN(Tensor packed, Tensor::Allocate(dtype_, {panels.size()}));
    PackAndDiscard(own, panels, packed, workers);
    Store({std::move(packed), panels});
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(Tensor plain, UnpackLocked());
  ASSIGN_OR_RETURN(Tensor packed, PackCopy(std::exchange(plain, {}), panels, workers));
  // The plain elements stay alive while others hold them, so keeping them as a form lets later
  // callers share that copy.
  if (!stored_.panels.has_value() && !own.is_exclusive())
    forms_.push_back({std::string(kPlainForm), own});
  Store({std::move(packed), panels});
  return absl::OkStatus();
}

void Weight::Store(StoredElements elements) {
  Free(std::exchange(stored_, std::move(elements)).elements);
}

void Weight::ShareStored() {
  if (std::optional<StoredElements> mapped = cached_->Share(stored_)) Store(*std::move(mapped));
}

void Weight::UseCache(const std::shared_ptr<CodeCache>& cache) {
  const absl::MutexLock lock(mutex_);
  if (cached_ != nullptr || narrow_ != nullptr || stored_.panels.has_value()) return;
  cached_ = std::make_unique<CachedWeight>(cache, stored_.elements);
  if (std::optional<StoredElements> mapped = cached_->Find(stored_)) Store(*std::move(mapped));
}

void Weight::DropIdleForms() {
  const absl::MutexLock lock(mutex_);
  for (NamedForm& form : forms_) {
    if (form.value.is_exclusive()) Free(std::move(form.value));
  }
  std::erase_if(forms_, [](const NamedForm& form) { return !form.value.has_value(); });
}

void Weight::AddBytesTo(WeightBytes& bytes) const {
  const absl::MutexLock lock(mutex_);
  (stored_.panels.has_value() ? bytes.packed : bytes.plain) += stored_.elements.byte_size();
  for (const auto& [name, value] : forms_) {
    (!value.host_accessible() ? bytes.on_device
     : name == kPlainForm     ? bytes.plain
                              : bytes.other_forms) += value.byte_size();
  }
}

}  // namespace runnel
