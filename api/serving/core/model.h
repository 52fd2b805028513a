#ifndef RUNNEL_API_SERVING_CORE_MODEL_H_
#define RUNNEL_API_SERVING_CORE_MODEL_H_

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/run_context.h"
#include "framework/tensor/tensor.h"

namespace runnel::serving {

using Clock = std::chrono::steady_clock;

inline constexpr std::string_view kDefaultSignature = "serving_default";

struct TensorSpec {
  std::string key;
  DataType dtype = DataType::kInvalid;
  Shape shape = Shape::UnknownRank();
  Tensor default_value = {};  // Most inputs have none.
};

// Inputs and outputs are in the order of their keys.
struct SignatureSpec {
  std::string name;
  std::string method;
  std::vector<TensorSpec> inputs, outputs;
};

// The place of `key` among a signature's inputs or outputs, or -1.
int IndexOf(const std::vector<TensorSpec>& specs, std::string_view key);
// "a,b".
std::string KeysOf(const std::vector<TensorSpec>& specs);

// Where the signature leaves a size open, it is 1 for the first axis, and for the others one that
// windows and strides are likely to fit.
Shape ExampleShape(const TensorSpec& spec);

struct Call {
  // A call for all the outputs, whose inputs have no values yet.
  static Call Of(const SignatureSpec& signature);
  // A call on zeros and empty strings, of the ExampleShape of each input.
  static absl::StatusOr<Call> Example(const SignatureSpec& signature);

  const SignatureSpec* signature = nullptr;
  std::vector<Tensor> inputs;  // One for each of the signature's.
  std::vector<int> outputs;    // Distinct places among the signature's.
};

// One for each of a call's `outputs`.
using Outputs = std::vector<Tensor>;

// What the server needs of a loaded model. All methods are thread-safe.
class Model {
 public:
  virtual ~Model() = default;

  virtual absl::StatusOr<Outputs> Run(const Call& call, const RunLimits& limits) const = 0;
  // Compiles for calls like this one if it can, and runs nothing.
  virtual void Prepare(const Call& call) const = 0;

  // An empty name means the default signature. Null if there is none of that name.
  const SignatureSpec* FindSignature(std::string_view name) const;
  const std::map<std::string, SignatureSpec, std::less<>>& signatures() const {
    return signatures_;
  }
  // The signatures as the file has them, in a serialized SignatureDefMap.
  const std::string& signature_defs() const { return signature_defs_; }

 protected:
  std::map<std::string, SignatureSpec, std::less<>> signatures_;
  std::string signature_defs_;
};

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_MODEL_H_
