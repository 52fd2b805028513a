#ifndef RUNNEL_API_C_C_API_FIXTURE_H_
#define RUNNEL_API_C_C_API_FIXTURE_H_

#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow/c/c_api.h"
#include "testing/expect.h"
#include "testing/model_files.h"

namespace runnel {

using TensorPointer = std::unique_ptr<TF_Tensor, decltype(&TF_DeleteTensor)>;

inline TensorPointer Own(TF_Tensor* tensor) { return {tensor, TF_DeleteTensor}; }

template <typename T>
TensorPointer MakeTensor(TF_DataType dtype, const std::vector<int64_t>& dims,
                         const std::vector<T>& values) {
  TensorPointer tensor = Own(TF_AllocateTensor(dtype, dims.data(), static_cast<int>(dims.size()),
                                               values.size() * sizeof(T)));
  std::memcpy(TF_TensorData(tensor.get()), values.data(), values.size() * sizeof(T));
  return tensor;
}

template <typename T>
std::vector<T> ValuesOf(const TensorPointer& tensor) {
  if (tensor == nullptr) return {};
  const T* const first = static_cast<const T*>(TF_TensorData(tensor.get()));
  return {first, first + TF_TensorElementCount(tensor.get())};
}

inline TensorPointer Int(int32_t value) { return MakeTensor<int32_t>(TF_INT32, {}, {value}); }

inline std::string TextOf(const TensorPointer& tensor) {
  if (tensor == nullptr) return "";
  const auto* text = static_cast<const TF_TString*>(TF_TensorData(tensor.get()));
  return {TF_StringGetDataPointer(text), TF_StringGetSize(text)};
}

// What `fill` puts in an empty buffer.
inline std::string Filled(const std::function<void(TF_Buffer*)>& fill) {
  const std::unique_ptr<TF_Buffer, decltype(&TF_DeleteBuffer)> buffer(TF_NewBuffer(),
                                                                      TF_DeleteBuffer);
  fill(buffer.get());
  return buffer->data == nullptr
             ? ""
             : std::string(static_cast<const char*>(buffer->data), buffer->length);
}

class CApiTest : public ::testing::Test {
 protected:
  using Describe = std::function<void(TF_OperationDescription*)>;

  ~CApiTest() override {
    TF_DeleteSession(session_, status_);
    TF_DeleteSessionOptions(options_);
    TF_DeleteGraph(graph_);
    TF_DeleteStatus(status_);
  }

  absl::Status Outcome() const {
    return {static_cast<absl::StatusCode>(TF_GetCode(status_)), TF_Message(status_)};
  }
  TF_Output Output(const char* name, int index = 0) const {
    return {TF_GraphOperationByName(graph_, name), index};
  }

  void ImportBytes(const std::string& bytes) {
    TF_Buffer* buffer = TF_NewBufferFromString(bytes.data(), bytes.size());
    TF_ImportGraphDefOptions* options = TF_NewImportGraphDefOptions();
    TF_GraphImportGraphDef(graph_, buffer, options, status_);
    TF_DeleteImportGraphDefOptions(options);
    TF_DeleteBuffer(buffer);
  }

  void Open(std::string_view text) {
    ImportBytes(GraphDefBytes(text));
    ASSERT_OK(Outcome());
    session_ = TF_NewSession(graph_, options_, status_);
  }

  void Load(const std::string& folder, const char* tag = "serve", TF_Buffer* meta_graph = nullptr) {
    session_ = TF_LoadSessionFromSavedModel(options_, nullptr, folder.c_str(), &tag, 1, graph_,
                                            meta_graph, status_);
  }

  TensorPointer Run(TF_Output feed, const TensorPointer& value, TF_Output fetch,
                    const TF_Buffer* run_options = nullptr) {
    TF_Tensor *input = value.get(), *output = input;
    TF_SessionRun(session_, run_options, &feed, &input, 1, &fetch, &output, 1, nullptr, 0, nullptr,
                  status_);
    EXPECT_EQ(output != nullptr, Outcome().ok());
    return Own(output);
  }

  // Adds an operation, after `describe` has set its attributes or further inputs.
  TF_Output Add(const char* op, const char* name, const std::vector<TF_Output>& inputs,
                const Describe& describe = nullptr, TF_Graph* graph = nullptr) {
    TF_OperationDescription* description =
        TF_NewOperation(graph != nullptr ? graph : graph_, op, name);
    for (const TF_Output& input : inputs) TF_AddInput(description, input);
    if (describe != nullptr) describe(description);
    return {TF_FinishOperation(description, status_), 0};
  }

  TF_Output Placeholder(const char* name, TF_Graph* graph = nullptr) {
    return Add(
        "Placeholder", name, {}, [](auto* d) { TF_SetAttrType(d, "dtype", TF_INT32); }, graph);
  }

  TF_Output Constant(const char* name, const TensorPointer& value, TF_Graph* graph = nullptr) {
    const auto describe = [&](TF_OperationDescription* description) {
      TF_SetAttrType(description, "dtype", TF_TensorType(value.get()));
      TF_SetAttrTensor(description, "value", value.get(), status_);
    };
    return Add("Const", name, {}, describe, graph);
  }

  // Opens a session if there is none.
  std::vector<int32_t> Evaluate(TF_Output feed, int32_t value, TF_Output fetch) {
    if (session_ == nullptr) session_ = TF_NewSession(graph_, options_, status_);
    return ValuesOf<int32_t>(Run(feed, Int(value), fetch));
  }

  TF_Status* const status_ = TF_NewStatus();
  TF_Graph* graph_ = TF_NewGraph();
  TF_SessionOptions* const options_ = TF_NewSessionOptions();
  TF_Session* session_ = nullptr;
};

}  // namespace runnel

#endif  // RUNNEL_API_C_C_API_FIXTURE_H_
