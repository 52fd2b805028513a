#ifndef RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_H_
#define RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "framework/tensor/tensor.h"
#include "framework/weights/dequantization.h"
#include "framework/weights/panels.h"
#include "framework/weights/stored_elements.h"
#include "framework/weights/weight_bytes.h"

namespace runnel {

class CachedWeight;
class CodeCache;
class Workers;

// A Weight holds the elements of a large constant, without a shape. The values never change, but
// their layout in memory does: once a matmul has packed them, the panels are the only copy. A
// *form* is any other representation of the weight, such as a transformed filter or a copy on the
// GPU. Each form is a vector that is made once, and shared by all who ask for it. All methods are
// thread-safe.
class Weight {
 public:
  using Maker = absl::FunctionRef<absl::StatusOr<Tensor>(const Tensor& plain)>;
  // A Lender returns scratch memory of that size, valid until its caller returns, or null.
  using Lender = std::function<void*(int64_t bytes)>;

  // A smaller constant stays a tensor, since a copy of it costs little.
  static constexpr size_t kLeastBytes = size_t{16} << 10;
  // Other input shapes may need other forms, so a weight keeps this many forms that nothing is
  // using.
  static constexpr size_t kMaxIdleForms = 3;

  // Returns whether the tensor can become a weight: it must be large, have a plain dtype, and own
  // host memory.
  static bool Suits(const Tensor& tensor);

  // `elements` are plain and in host memory, and nothing may write to them afterwards.
  explicit Weight(const Tensor& elements);
  // Makes a float32 weight that is stored in the dtype of `narrow`, which is one of
  // kNarrowWeightTypes.
  Weight(std::shared_ptr<Weight> narrow, Dequantization dequantization);
  ~Weight();

  DataType dtype() const { return dtype_; }
  int64_t size() const { return size_; }
  // Returns the narrow weight that stores the elements, or null if there is none. Kernels that
  // widen elements themselves ask the narrow weight for its forms.
  const std::shared_ptr<Weight>& narrow() const { return narrow_; }
  const Dequantization& dequantization() const { return dequantization_; }

  // Equal weights have equal fingerprints.
  size_t fingerprint() const { return fingerprint_; }
  bool Equals(const Weight& other) const;

  // Returns the elements in row-major order, and keeps that copy for later callers.
  absl::StatusOr<Tensor> Plain();
  // Returns the elements as Plain does, for a brief use. If they must be unpacked or widened, the
  // weight keeps no copy.
  absl::StatusOr<Tensor> Unpack() const;
  // Copies `count` rows of `row_size` elements. `row_at` gives their numbers, which must be valid.
  void ReadRows(int64_t row_size, int64_t count, absl::FunctionRef<int64_t(int64_t)> row_at,
                void* to, Workers& workers) const;
  bool is_packed() const;

  // Returns the elements packed as `panels`. Given `scratch`, the weight may pack them in place.
  absl::StatusOr<Tensor> Packed(const Panels& panels, Workers& workers,
                                const Lender& scratch = nullptr);
  // Returns the form called `name`, and calls `make` only if the weight lacks it. All callers who
  // give the same name share the result, so the name must encode everything besides the elements
  // that `make` depends on.
  absl::StatusOr<Tensor> Form(std::string_view name, Maker make);

  // From now on the weight's forms are mapped from the cache, and so shared between processes.
  void UseCache(const std::shared_ptr<CodeCache>& cache);
  // Frees the forms that nothing is using, except the one that stores the elements.
  void DropIdleForms();
  void AddBytesTo(WeightBytes& bytes) const;

 private:
  struct NamedForm {
    std::string name;
    Tensor value;
  };

  StoredElements stored() const;
  absl::StatusOr<Tensor> UnpackLocked() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  const Tensor* FindForm(std::string_view name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Tensor AddForm(std::string_view name, Tensor value) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool PackInPlace(const Panels& panels, Workers& workers, const Lender& scratch)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status Repack(const Panels& panels, Workers& workers) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Store(StoredElements elements) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ShareStored() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const DataType dtype_;
  const int64_t size_;
  const std::shared_ptr<Weight> narrow_;
  const Dequantization dequantization_;
  const size_t fingerprint_;

  mutable absl::Mutex mutex_;  // The mutex stays held while a form is made, so each is made once.
  // `stored_` is empty if `narrow_` holds the elements.
  StoredElements stored_ ABSL_GUARDED_BY(mutex_);
  std::vector<NamedForm> forms_ ABSL_GUARDED_BY(mutex_);  // The oldest comes first.
  std::unique_ptr<CachedWeight> cached_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_WEIGHTS_WEIGHT_H_
