#include <algorithm>
#include <iterator>

#include "api/c/c_attr_value.h"
#include "api/c/c_buffer.h"
#include "api/c/c_status.h"
#include "api/c/c_tensor.h"
#include "api/c/client_graph.h"
#include "common_runtime/formats/fragments.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

absl::StatusOr<const AttrValue*> FindAttr(const TF_Operation* operation, const char* name) {
  if (const AttrValue* attr = operation->node->attrs.Find(name)) return attr;
  return InvalidArgument("%s has no attribute '%s'", operation->node->Describe(), name);
}

// Null unless the attribute is of that kind.
const AttrValue* Find(const TF_Operation* operation, const char* name, AttrKind kind, bool is_list,
                      TF_Status* status) {
  return Report<const AttrValue*>(status, nullptr, [&]() -> absl::StatusOr<const AttrValue*> {
    ASSIGN_OR_RETURN(const AttrValue* attr, FindAttr(operation, name));
    if (attr->kind() == AttrKind::kOpaque) return attr->why_opaque();
    if (attr->is_list() == is_list &&
        (attr->kind() == kind || attr->kind() == AttrKind::kEmptyList))
      return attr;
    return InvalidArgument("attribute '%s' of %s is %s, not %s", name, operation->node->Describe(),
                           AttrTypeName(attr->kind(), attr->is_list()),
                           AttrTypeName(kind, is_list));
  });
}

const AttrValue* FindOne(const TF_Operation* operation, const char* name, AttrKind kind,
                         TF_Status* status) {
  return Find(operation, name, kind, /*is_list=*/false, status);
}

const AttrValue* FindList(const TF_Operation* operation, const char* name, AttrKind kind,
                          TF_Status* status) {
  return Find(operation, name, kind, /*is_list=*/true, status);
}

template <typename T>
std::span<const T> AtMost(int limit, std::span<const T> values) {
  return values.first(std::min<size_t>(values.size(), std::max(limit, 0)));
}

template <typename From, typename To>
void Give(std::span<const From> values, To* into, int limit) {
  for (const From value : AtMost(limit, values)) *into++ = static_cast<To>(value);
}

absl::Status GiveTensors(std::span<const Literal> literals, TF_Tensor** into) {
  std::vector<Tensor> tensors;
  for (const Literal& literal : literals) {
    ASSIGN_OR_RETURN(const Tensor shared, literal.Expand());
    ASSIGN_OR_RETURN(tensors.emplace_back(), shared.Copy());
  }
  return HandOver(tensors, into);
}

absl::StatusOr<TF_AttrMetadata> MetadataOf(const TF_Operation* operation, const char* name) {
  ASSIGN_OR_RETURN(const AttrValue* attr, FindAttr(operation, name));
  const OpDef* def = operation->node->def;
  const AttrDef* declared = def == nullptr ? nullptr : def->FindAttr(name);
  const AttrKind kind =
      attr->kind() == AttrKind::kEmptyList && declared != nullptr ? declared->kind : attr->kind();
  TF_AttrMetadata metadata = {
      .is_list = attr->is_list(), .list_size = -1, .type = {}, .total_size = -1};
  ASSIGN_OR_RETURN(metadata.type, AttrTypeOf(kind));
  if (attr->is_list()) {
    metadata.list_size =
        static_cast<int64_t>(attr->integers().size() + attr->reals().size() + attr->types().size() +
                             attr->strings().size() + attr->shapes().size() +
                             attr->literals().size() + attr->functions().size());
  }
  if (kind == AttrKind::kString ||
      (kind == AttrKind::kShape && (attr->is_list() || attr->shape().has_rank()))) {
    metadata.total_size = 0;
    for (const std::string& text : attr->strings()) metadata.total_size += std::ssize(text);
    for (const Shape& shape : attr->shapes()) metadata.total_size += shape.rank();
  }
  return metadata;
}

const std::string* NameAt(const TF_Operation* operation, int index) {
  const AttrMap& attrs = operation->node->attrs;
  return index >= 0 && index < attrs.end() - attrs.begin() ? &attrs.begin()[index].first : nullptr;
}

absl::Status TooLittleStorage() {
  return InvalidArgument("the storage is too small; TF_OperationGetAttrMetadata gives the size");
}

}  // namespace

}  // namespace runnel

using runnel::AtMost;
using runnel::AttrKind;
using runnel::AttrValue;
using runnel::FindList;
using runnel::FindOne;
using runnel::Report;

int TF_OperationGetNumAttrs(TF_Operation* operation) {
  return static_cast<int>(std::ranges::distance(operation->node->attrs));
}

int TF_OperationGetAttrNameLength(TF_Operation* operation, int index) {
  const std::string* name = runnel::NameAt(operation, index);
  return name == nullptr ? -1 : static_cast<int>(name->size());
}

void TF_OperationGetAttrName(TF_Operation* operation, int index, char* name, TF_Status* status) {
  Report(status, [&] {
    const std::string* found = runnel::NameAt(operation, index);
    if (found == nullptr) return absl::OutOfRangeError("the operation has fewer attributes");
    std::ranges::copy(*found, name);
    return absl::OkStatus();
  });
}

TF_AttrMetadata TF_OperationGetAttrMetadata(TF_Operation* operation, const char* name,
                                            TF_Status* status) {
  return Report<TF_AttrMetadata>(status, {}, [&] { return runnel::MetadataOf(operation, name); });
}

void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value,
                            TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kInt, status))
    *value = attr->integer();
}

void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values,
                                int limit, TF_Status* status) {
  if (const AttrValue* attr = FindList(operation, name, AttrKind::kInt, status))
    runnel::Give(attr->integers(), values, limit);
}

void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value,
                              TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kFloat, status))
    *value = attr->real();
}

void TF_OperationGetAttrFloatList(TF_Operation* operation, const char* name, float* values,
                                  int limit, TF_Status* status) {
  if (const AttrValue* attr = FindList(operation, name, AttrKind::kFloat, status))
    runnel::Give(attr->reals(), values, limit);
}

void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value,
                             TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kBool, status))
    *value = attr->boolean() ? 1 : 0;
}

void TF_OperationGetAttrBoolList(TF_Operation* operation, const char* name, unsigned char* values,
                                 int limit, TF_Status* status) {
  if (const AttrValue* attr = FindList(operation, name, AttrKind::kBool, status))
    runnel::Give(attr->integers(), values, limit);
}

void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value,
                             TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kType, status))
    *value = static_cast<TF_DataType>(attr->type());
}

void TF_OperationGetAttrTypeList(TF_Operation* operation, const char* name, TF_DataType* values,
                                 int limit, TF_Status* status) {
  if (const AttrValue* attr = FindList(operation, name, AttrKind::kType, status))
    runnel::Give(attr->types(), values, limit);
}

void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value, size_t limit,
                               TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kString, status))
    attr->text().copy(static_cast<char*>(value), limit);
}

void TF_OperationGetAttrStringList(TF_Operation* operation, const char* name, void** values,
                                   size_t* lengths, int limit, void* storage, size_t storage_size,
                                   TF_Status* status) {
  const AttrValue* attr = FindList(operation, name, AttrKind::kString, status);
  if (attr == nullptr) return;
  Report(status, [&] {
    std::span room(static_cast<char*>(storage), storage_size);
    for (const std::string& text : AtMost(limit, attr->strings())) {
      if (text.size() > room.size()) return runnel::TooLittleStorage();
      *values++ = room.data();
      *lengths++ = text.copy(room.data(), text.size());
      room = room.subspan(text.size());
    }
    return absl::OkStatus();
  });
}

void TF_OperationGetAttrShape(TF_Operation* operation, const char* name, int64_t* dims, int limit,
                              TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kShape, status))
    runnel::Give(attr->shape().dims(), dims, limit);
}

void TF_OperationGetAttrShapeList(TF_Operation* operation, const char* name, int64_t** dims,
                                  int* num_dims, int limit, int64_t* storage, int storage_size,
                                  TF_Status* status) {
  const AttrValue* attr = FindList(operation, name, AttrKind::kShape, status);
  if (attr == nullptr) return;
  Report(status, [&] {
    for (const runnel::Shape& shape : AtMost(limit, attr->shapes())) {
      if ((storage_size -= shape.rank()) < 0) return runnel::TooLittleStorage();
      *dims++ = storage;
      *num_dims++ = shape.has_rank() ? shape.rank() : -1;
      storage = std::ranges::copy(shape.dims(), storage).out;
    }
    return absl::OkStatus();
  });
}

void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value,
                               TF_Status* status) {
  *value = nullptr;
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kTensor, status))
    Report(status, [&] { return runnel::GiveTensors(attr->literals(), value); });
}

void TF_OperationGetAttrTensorList(TF_Operation* operation, const char* name, TF_Tensor** values,
                                   int limit, TF_Status* status) {
  if (const AttrValue* attr = FindList(operation, name, AttrKind::kTensor, status))
    Report(status, [&] { return runnel::GiveTensors(AtMost(limit, attr->literals()), values); });
}

void TF_OperationGetAttrValueProto(TF_Operation* operation, const char* name, TF_Buffer* attr_value,
                                   TF_Status* status) {
  Report(status, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const AttrValue* attr, runnel::FindAttr(operation, name));
    return runnel::FillBuffer(attr_value, runnel::SerializeAttrValue(*attr));
  });
}

void TF_OperationGetAttrTensorShapeProto(TF_Operation* operation, const char* name,
                                         TF_Buffer* value, TF_Status* status) {
  if (const AttrValue* attr = FindOne(operation, name, AttrKind::kShape, status))
    Report(status,
           [&] { return runnel::FillBuffer(value, runnel::SerializeShape(attr->shape())); });
}

void TF_OperationGetAttrTensorShapeProtoList(TF_Operation* operation, const char* name,
                                             TF_Buffer** values, int limit, TF_Status* status) {
  const AttrValue* attr = FindList(operation, name, AttrKind::kShape, status);
  if (attr == nullptr) return;
  for (const runnel::Shape& shape : AtMost(limit, attr->shapes())) {
    const std::string bytes = runnel::SerializeShape(shape);
    *values++ = TF_NewBufferFromString(bytes.data(), bytes.size());
  }
}
