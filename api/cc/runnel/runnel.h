// Runnel's C++ API. It needs C++17, and is inline code over the C API. So it works with any
// compiler and standard library.
//
//   runnel::Result<runnel::Model> model = runnel::Model::Load("exported/model");
//   if (!model) return Fail(model.status().message());
//   auto outputs = model->Run({{"x", runnel::Array::Of<float>({1, 3}, {0.5, 1, 2})}});
//   if (outputs) Use(outputs->at("y").data<float>());
#ifndef RUNNEL_API_CC_RUNNEL_RUNNEL_H_
#define RUNNEL_API_CC_RUNNEL_RUNNEL_H_

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "runnel/c_api.h"

namespace runnel {

// The numbers are TensorFlow's.
enum class Code : uint8_t {
  kOk = 0,
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
};

class Status {
 public:
  Status() = default;
  Status(Code code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == Code::kOk; }
  Code code() const { return code_; }
  const std::string& message() const { return message_; }

 private:
  Code code_ = Code::kOk;
  std::string message_;
};

// A value, or why there is none. Reaching for a value that is not there throws
// std::bad_optional_access; nothing else here throws, but for the standard library's own bad_alloc.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}          // NOLINT(google-explicit-constructor)
  Result(Status status) : status_(std::move(status)) {}  // NOLINT(google-explicit-constructor)

  bool ok() const { return value_.has_value(); }
  explicit operator bool() const { return ok(); }
  const Status& status() const { return status_; }

  T& operator*() & { return value_.value(); }
  const T& operator*() const& { return value_.value(); }
  T operator*() && { return std::move(value_).value(); }
  T* operator->() { return &value_.value(); }
  const T* operator->() const { return &value_.value(); }

 private:
  Status status_;
  std::optional<T> value_;
};

// The numbers are TensorFlow's. An element of kString is a std::string.
enum class ElementType : uint8_t {
  kOther = 0,
  kFloat32 = 1,
  kFloat64 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,
  kBfloat16 = 14,
  kUint16 = 17,
  kComplex128 = 18,
  kFloat16 = 19,
  kUint32 = 22,
  kUint64 = 23,
};

template <typename T>
constexpr ElementType ElementTypeOf() {
  using E = ElementType;
  if constexpr (std::is_same_v<T, std::string>) {
    return E::kString;
  } else if constexpr (std::is_same_v<T, bool>) {
    return E::kBool;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? E::kFloat32 : E::kFloat64;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "not an element type");
    if (std::is_signed_v<T>)
      return sizeof(T) == 1   ? E::kInt8
             : sizeof(T) == 2 ? E::kInt16
             : sizeof(T) == 4 ? E::kInt32
                              : E::kInt64;
    return sizeof(T) == 1   ? E::kUint8
           : sizeof(T) == 2 ? E::kUint16
           : sizeof(T) == 4 ? E::kUint32
                            : E::kUint64;
  }
}

// An immutable, dense, row-major array. Copies share the elements. A shape that does not fit the
// elements is reported by the run that is given the array.
class Array {
 public:
  // `count` elements at `data`, which `owner` keeps alive, or else the caller.
  Array(ElementType type, std::vector<int64_t> shape, const void* data, size_t count,
        std::shared_ptr<const void> owner = nullptr)
      : type_(type),
        shape_(std::move(shape)),
        data_(data),
        size_(count),
        owner_(std::move(owner)) {}

  // Holds the values itself.
  template <typename T>
  static Array Of(std::vector<int64_t> shape, const std::vector<T>& values) {
    const std::shared_ptr<T[]> copy(new T[values.size()]);
    for (size_t i = 0; i < values.size(); ++i) copy.get()[i] = values[i];
    return {ElementTypeOf<T>(), std::move(shape), copy.get(), values.size(), copy};
  }
  template <typename T>
  static Array Scalar(const T& value) {
    return Of<T>({}, {value});
  }
  // Copies nothing. The memory must last, unchanged, for as long as the array is used.
  template <typename T>
  static Array View(std::vector<int64_t> shape, const T* data, size_t count) {
    return {ElementTypeOf<T>(), std::move(shape), data, count};
  }

  ElementType type() const { return type_; }
  const std::vector<int64_t>& shape() const { return shape_; }
  size_t size() const { return size_; }
  const void* raw_data() const { return data_; }
  // Null if the elements are of another type.
  template <typename T>
  const T* data() const {
    return type_ == ElementTypeOf<T>() ? static_cast<const T*>(data_) : nullptr;
  }

 private:
  ElementType type_;
  std::vector<int64_t> shape_;
  const void* data_;
  size_t size_;
  std::shared_ptr<const void> owner_;
};

using Arrays = std::map<std::string, Array>;

struct ArraySpec {
  ElementType type = ElementType::kOther;
  std::optional<std::vector<int64_t>> shape;  // Nothing for any rank; -1 for any size.
};

struct SignatureSpec {
  std::map<std::string, ArraySpec> inputs;
  std::map<std::string, ArraySpec> outputs;
};

// What is not set comes from the environment variable of its name, such as RUNNEL_THREADS.
struct LoadOptions {
  std::optional<std::vector<std::string>> tags = {};  // By default the only graph, or "serve".
  std::optional<int> threads = {};
  std::optional<bool> onednn = {};
  std::optional<bool> optimize = {};
  std::optional<std::string> device = {};  // "auto", "cpu" or "gpu".
  std::optional<bool> tf32 = {};
  std::optional<std::string> jit = {};  // "auto", "off", "always" or "require".
  std::optional<bool> deterministic = {};
  std::optional<std::string> allowed_folder = {};  // Where the graph may read and write files.
  std::optional<int64_t> max_memory_mb = {};
  std::optional<int> max_call_depth = {};
  std::optional<int> max_nesting = {};
  std::optional<int64_t> timeout_ms = {};  // For loading, and each call that has none of its own.
  std::optional<std::string> code_cache = {};  // Where code and packed weights are kept.
  std::optional<std::string> precision = {};   // "exact", "bfloat16" or "int8".
};

struct CallOptions {
  std::string signature = {};  // By default the only one, or "serving_default".
  std::optional<std::chrono::milliseconds> timeout = {};
  const std::atomic<bool>* cancelled = nullptr;  // Any thread may set it to stop the run.
};

// Copies share the model and its variables. Any number of threads may run it at once.
class Model {
 public:
  // `path` is a SavedModel's folder, or a frozen GraphDef (text if it ends in .pbtxt). A GraphDef
  // has one signature, from its placeholders to the tensors that nothing uses.
  static Result<Model> Load(const std::string& path, const LoadOptions& options = {});

  const std::map<std::string, SignatureSpec>& signatures() const { return *signatures_; }
  Result<Arrays> Run(const Arrays& inputs, const CallOptions& options = {}) const;
  // Compiles now for inputs of these shapes, so that no call need wait or run slowly. It runs
  // nothing.
  Status Prepare(const Arrays& inputs, const CallOptions& options = {}) const;

 private:
  Model() = default;

  std::shared_ptr<const RunnelModel> model_;
  std::shared_ptr<const std::map<std::string, SignatureSpec>> signatures_;
};

// Returns an array for each output. The arguments last only for the call, which many threads may
// make at once. An exception becomes an error of the run.
using OpKernel = std::function<Result<std::vector<Array>>(const std::vector<Array>& inputs,
                                                          const std::vector<Array>& attributes)>;

// Adds a custom op for the models that are loaded afterwards. Runnel_RegisterOp gives the notation.
Status RegisterOp(const std::string& name, const std::string& signature,
                  const std::vector<std::string>& attributes, OpKernel kernel);

// Records the loads, compiles and runs of all the process's models and threads, one trace at a
// time. StopTrace gives JSON for Perfetto or Chrome.
Status StartTrace();
Result<std::string> StopTrace();

}  // namespace runnel

#include "runnel/internal/custom_op.h"  // IWYU pragma: export
#include "runnel/internal/model.h"      // IWYU pragma: export
#include "runnel/internal/trace.h"      // IWYU pragma: export

#endif  // RUNNEL_API_CC_RUNNEL_RUNNEL_H_
