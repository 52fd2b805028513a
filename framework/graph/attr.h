#ifndef RUNNEL_FRAMEWORK_GRAPH_ATTR_H_
#define RUNNEL_FRAMEWORK_GRAPH_ATTR_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/tensor/data_type.h"
#include "framework/tensor/shape.h"
#include "framework/tensor/tensor.h"

// The values of node attributes, in Runnel's own types, so that only the file formats see Protobuf.
namespace runnel {

class Weight;

// A Literal is a constant tensor. As in a TensorProto, `values` may have fewer elements than
// `shape`, in which case the last value, or zero, fills the rest. A literal is expanded only on
// demand, since most initializers never run.
struct Literal {
  // Wraps `tensor`. A large tensor becomes a Weight, so the caller must not write to it afterwards.
  static Literal Of(const Tensor& tensor);
  static Literal Of(const Shape& shape, std::shared_ptr<Weight> weight);
  absl::StatusOr<Tensor> Expand() const;

  Shape shape;
  Tensor values;
  // When `weight` is set it holds the elements, and `values` is empty and gives only their dtype.
  std::shared_ptr<Weight> weight = nullptr;
};

struct FunctionRef;

enum class AttrKind : uint8_t {
  kEmptyList,  // Files do not say what an empty list is a list of.
  kInt,
  kFloat,
  kBool,
  kString,
  kType,
  kShape,
  kTensor,
  kFunction,
  kPlaceholder,  // A placeholder stands for the enclosing function's attribute that text() names.
  // An opaque value is one that Runnel cannot interpret. It is kept for export, and is an error
  // only if a run needs it.
  kOpaque,
};

// An immutable attribute value, cheap to copy. An accessor of the wrong kind returns a zero value.
class AttrValue {
 public:
  AttrValue() = default;
  // NOLINTBEGIN(google-explicit-constructor): attributes are written as plain values.
  AttrValue(int64_t value) : kind_(AttrKind::kInt), is_list_(false), integer_(value) {}
  AttrValue(int value) : AttrValue(int64_t{value}) {}
  AttrValue(float value) : kind_(AttrKind::kFloat), is_list_(false), real_(value) {}
  AttrValue(bool value) : kind_(AttrKind::kBool), is_list_(false), integer_(value) {}
  AttrValue(DataType value)
      : kind_(AttrKind::kType), is_list_(false), integer_(static_cast<int64_t>(value)) {}
  AttrValue(std::string value);
  AttrValue(const char* value);
  AttrValue(Shape value);
  AttrValue(Literal value);
  AttrValue(FunctionRef value);
  AttrValue(std::vector<int64_t> values);
  AttrValue(std::vector<float> values);
  AttrValue(const std::vector<bool>& values);
  AttrValue(std::vector<DataType> values);
  AttrValue(std::vector<std::string> values);
  AttrValue(std::vector<Shape> values);
  AttrValue(std::vector<Literal> values);
  AttrValue(std::vector<FunctionRef> values);
  // NOLINTEND(google-explicit-constructor)
  static AttrValue Placeholder(std::string name);
  // Makes a value of kind kOpaque, whose text() returns `serialized`.
  static AttrValue Opaque(std::string serialized, const absl::Status& reason);

  AttrKind kind() const { return kind_; }
  bool is_list() const { return is_list_; }

  int64_t integer() const { return integer_; }
  float real() const { return real_; }
  bool boolean() const { return integer_ != 0; }
  DataType type() const { return static_cast<DataType>(integer_); }
  const std::string& text() const;
  const Shape& shape() const;
  const Literal& literal() const;
  const FunctionRef& function() const;
  absl::Status why_opaque() const;

  std::span<const int64_t> integers() const;  // integers() also reads a list of bools.
  std::span<const float> reals() const;
  std::span<const DataType> types() const;
  // The next four accessors treat a single value as a list of one.
  std::span<const std::string> strings() const;
  std::span<const Shape> shapes() const;
  std::span<const Literal> literals() const;
  std::span<const FunctionRef> functions() const;

  // Formats the value for people to read, abridging large tensors.
  std::string ToString() const;
  // Equality is exact: tensors and floats compare by their bits.
  friend bool operator==(const AttrValue& a, const AttrValue& b);

 private:
  template <typename T>
  AttrValue(AttrKind kind, bool is_list, std::vector<T> values);
  template <typename T>
  std::span<const T> Values(bool is_of_type) const;

  AttrKind kind_ = AttrKind::kEmptyList;
  bool is_list_ = true;
  float real_ = 0;
  int64_t integer_ = 0;
  // `values_` points to a std::vector whose element type follows from `kind_`.
  std::shared_ptr<const void> values_;
};

// An AttrMap holds the attributes of one node, sorted by name.
class AttrMap {
 public:
  using Entry = std::pair<std::string, AttrValue>;

  AttrMap() = default;
  AttrMap(std::initializer_list<Entry> entries);

  const AttrValue* Find(std::string_view name) const;
  // An absent attribute reads as zero, false or empty.
  const AttrValue& operator[](std::string_view name) const;
  void Set(std::string_view name, AttrValue value);
  void Erase(std::string_view name);

  bool empty() const { return entries_.empty(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  std::string ToString() const;
  friend bool operator==(const AttrMap& a, const AttrMap& b);

 private:
  std::vector<Entry> entries_;
};

// A FunctionRef names a function, with the attributes to instantiate it with.
struct FunctionRef {
  std::string name;
  AttrMap attrs = {};

  friend bool operator==(const FunctionRef&, const FunctionRef&) = default;
};

// Returns "int", "list(type)" and so on, as op signatures spell the types of attributes.
std::string AttrTypeName(AttrKind kind, bool is_list);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_GRAPH_ATTR_H_
