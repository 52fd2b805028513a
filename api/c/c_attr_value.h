#ifndef RUNNEL_API_C_C_ATTR_VALUE_H_
#define RUNNEL_API_C_C_ATTR_VALUE_H_

// Attribute values and kinds, to and from their forms in the C API.

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/graph/attr.h"
#include "framework/graph/op_def.h"
#include "tensorflow/c/c_api.h"

namespace runnel {

inline std::string TextOf(const void* bytes, size_t length) {
  return length == 0 ? std::string() : std::string(static_cast<const char*>(bytes), length);
}

AttrValue ListAttr(const int64_t* values, int count);
AttrValue ListAttr(const float* values, int count);
AttrValue ListAttr(const unsigned char* values, int count);
AttrValue ListAttr(const TF_DataType* values, int count);
AttrValue StringListAttr(const void* const* values, const size_t* lengths, int count);
AttrValue TypeAttr(TF_DataType dtype);
absl::StatusOr<AttrValue> ShapeAttr(const int64_t* dims, int num_dims);
absl::StatusOr<AttrValue> ShapeListAttr(const int64_t* const* dims, const int* num_dims, int count);
absl::StatusOr<AttrValue> TensorAttr(const TF_Tensor* tensor);
absl::StatusOr<AttrValue> TensorListAttr(TF_Tensor* const* tensors, int count);

absl::StatusOr<TF_AttrType> AttrTypeOf(AttrKind kind);

// How many tensors the argument of that name stands for.
absl::StatusOr<int> ArgumentLength(std::span<const ArgDef> args, const AttrMap& attrs,
                                   std::string_view name);

}  // namespace runnel

#endif  // RUNNEL_API_C_C_ATTR_VALUE_H_
