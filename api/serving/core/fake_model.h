#ifndef RUNNEL_API_SERVING_CORE_FAKE_MODEL_H_
#define RUNNEL_API_SERVING_CORE_FAKE_MODEL_H_

#include <functional>
#include <memory>
#include <string>

#include "api/serving/core/model.h"
#include "api/serving/core/servable.h"
#include "framework/base/errors.h"

namespace runnel::serving {

// A model for tests, each of whose outputs is a copy of an input:
//   serving_default  x: float32 -> y
//   <a dtype's name> x: that dtype -> y
//   pair             a: int32, text: string -> b, text_bytes
//   classify         inputs: string -> classes [n, 1], and scores that are the strings' lengths
//   regress          inputs: string -> outputs, which are the strings' lengths
class FakeModel final : public Model {
 public:
  // Each run calls `hook` first, and fails if that does.
  using Hook = std::function<absl::Status(const Call&, const RunLimits&)>;

  explicit FakeModel(Hook hook = nullptr) : hook_(std::move(hook)) {
    using enum DataType;
    Add("serving_default", {{"x", kFloat32, {-1}}}, {{"y", kFloat32}});
    for (const DataType dtype : {kFloat16, kFloat64, kInt8, kUint16, kInt32, kInt64, kUint32,
                                 kUint64, kBool, kString, kComplex64, kBfloat16})
      Add(DataTypeName(dtype), {{"x", dtype}}, {{"y", dtype}});
    Add("pair", {{"a", kInt32}, {"text", kString}}, {{"b", kInt32}, {"text_bytes", kString}});
    Add("classify", {{"inputs", kString}}, {{"classes", kString}, {"scores", kFloat32}});
    Add("regress", {{"inputs", kString}}, {{"outputs", kFloat32}});
  }

  absl::StatusOr<Outputs> Run(const Call& call, const RunLimits& limits) const override {
    if (hook_ != nullptr) RETURN_IF_ERROR(hook_(call, limits));
    Outputs outputs;
    for (const int index : call.outputs) {
      if (call.signature->inputs[0].key != "inputs") {
        outputs.push_back(call.inputs[index]);
        continue;
      }
      Tensor column = call.inputs[0].View({call.inputs[0].size(), 1});
      if (call.signature->outputs[index].dtype == DataType::kFloat32) {
        ASSIGN_OR_RETURN(column, Tensor::Allocate(DataType::kFloat32, column.shape()));
        for (int64_t i = 0; i < column.size(); ++i)
          column.data<float>()[i] =
              static_cast<float>(call.inputs[0].data<std::string>()[i].size());
      }
      outputs.push_back(column);
    }
    return outputs;
  }

  void Prepare(const Call& /*call*/) const override {}

 private:
  void Add(const std::string& name, std::vector<TensorSpec> inputs,
           std::vector<TensorSpec> outputs) {
    signatures_[name] = {name, "tensorflow/serving/" + name, std::move(inputs), std::move(outputs)};
  }

  const Hook hook_;
};

inline std::shared_ptr<Servable> FakeServable(const std::string& name, int64_t version,
                                              Metrics& metrics) {
  return std::make_shared<Servable>(name, version, std::make_unique<FakeModel>(), std::nullopt,
                                    metrics);
}

}  // namespace runnel::serving

#endif  // RUNNEL_API_SERVING_CORE_FAKE_MODEL_H_
