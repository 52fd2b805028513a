#ifndef RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_H_
#define RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Readers of tf.Example and tf.SequenceExample. They work on the bytes in place and allocate
// nothing, since a serving model parses its examples on every call. Each returns false for a
// malformed message.

// The fields that hold maps. An Example has only the first.
enum class FeatureMap : uint8_t { kFeatures = 1, kFeatureLists = 2 };

// Calls `visit(map, key, message)` for each entry of the maps up to `last`. If two entries have one
// key, the caller should keep the later one.
bool ForEachFeature(std::string_view example, FeatureMap last,
                    absl::FunctionRef<void(FeatureMap, std::string_view, std::string_view)> visit);

// Calls `visit` with each Feature message of a FeatureList.
bool ForEachStep(std::string_view feature_list, absl::FunctionRef<void(std::string_view)> visit);

// The values of a Feature message, which must outlive this view.
class Feature {
 public:
  bool Parse(std::string_view message);

  // The dtype is kInvalid for a message that holds no list.
  DataType dtype() const { return dtype_; }
  int64_t size() const { return size_; }
  // Copies the values into `to`, which must have this dtype and enough room from `offset` on.
  void CopyTo(Tensor& to, int64_t offset) const;

 private:
  std::string_view list_;
  int64_t size_ = 0;
  DataType dtype_ = DataType::kInvalid;
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_FORMATS_EXAMPLE_H_
