#include "kernels/gpu/cuda/dnn.h"

#include <cudnn.h>

#include <array>
#include <limits>
#include <span>

#include "framework/base/errors.h"
#include "framework/tensor/shape.h"
#include "kernels/gpu/cuda/driver.h"

namespace runnel::gpu {
namespace {

struct Functions {
  SharedLibrary library{"libcudnn.so.9"};
  RUNNEL_IMPORT(cudnnConvolutionForward);
  RUNNEL_IMPORT(cudnnCreate);
  RUNNEL_IMPORT(cudnnCreateConvolutionDescriptor);
  RUNNEL_IMPORT(cudnnCreateFilterDescriptor);
  RUNNEL_IMPORT(cudnnCreateTensorDescriptor);
  RUNNEL_IMPORT(cudnnDestroyConvolutionDescriptor);
  RUNNEL_IMPORT(cudnnDestroyFilterDescriptor);
  RUNNEL_IMPORT(cudnnDestroyTensorDescriptor);
  RUNNEL_IMPORT(cudnnGetConvolutionForwardAlgorithm_v7);
  RUNNEL_IMPORT(cudnnGetErrorString);
  RUNNEL_IMPORT(cudnnSetConvolution2dDescriptor);
  RUNNEL_IMPORT(cudnnSetConvolutionGroupCount);
  RUNNEL_IMPORT(cudnnSetConvolutionMathType);
  RUNNEL_IMPORT(cudnnSetFilter4dDescriptor);
  RUNNEL_IMPORT(cudnnSetStream);
  RUNNEL_IMPORT(cudnnSetTensor4dDescriptor);
};

const Functions& Api() {
  static const auto* const functions = new Functions;
  return *functions;
}

absl::Status Check(cudnnStatus_t status) {
  return status == CUDNN_STATUS_SUCCESS
             ? absl::OkStatus()
             : Internal("cuDNN failed: %s; RUNNEL_DEVICE=cpu avoids the GPU",
                        Api().cudnnGetErrorString(status));
}

// cuDNN counts in int, and pads both ends of an axis alike.
bool CanDescribe(const ConvolutionShape& shape) {
  constexpr int64_t kMost = std::numeric_limits<int>::max();
  const auto& [depth, height, width] = shape.geometry;
  const auto fits = [](const Geometry::Axis& axis) {
    const int64_t extent = (axis.size - 1) * axis.dilation + 1,
                  padded = axis.input + 2 * axis.pad_before;
    return padded <= kMost && padded >= extent && axis.stride <= kMost && axis.dilation <= kMost &&
           (padded - extent) / axis.stride + 1 == axis.output;
  };
  return depth.input == 1 && depth.size == 1 && depth.output == 1 && depth.pad_before == 0 &&
         fits(height) && fits(width) &&
         Shape{shape.batch, height.input, width.input, shape.groups, shape.group_inputs}
                 .num_elements() <= kMost &&
         Shape{shape.batch, height.output, width.output, shape.groups, shape.group_outputs}
                 .num_elements() <= kMost &&
         Shape{height.size, width.size, shape.group_inputs, shape.groups, shape.group_outputs}
                 .num_elements() <= kMost;
}

// Winograd and FFT algorithms spread a NaN to results that do not depend on it.
bool SumsTermByTerm(cudnnConvolutionFwdAlgo_t algorithm) {
  return algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM ||
         algorithm == CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM ||
         algorithm == CUDNN_CONVOLUTION_FWD_ALGO_GEMM;
}

}  // namespace

struct Dnn::Setup {
  Setup() = default;
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() {
    Api().cudnnDestroyTensorDescriptor(in);
    Api().cudnnDestroyTensorDescriptor(out);
    Api().cudnnDestroyFilterDescriptor(filter);
    Api().cudnnDestroyConvolutionDescriptor(convolution);
  }

  cudnnTensorDescriptor_t in = nullptr, out = nullptr;
  cudnnFilterDescriptor_t filter = nullptr;
  cudnnConvolutionDescriptor_t convolution = nullptr;
  cudnnConvolutionFwdAlgo_t algorithm = {};
};

absl::Status Dnn::Load() { return Api().library.status(); }

Dnn::Dnn(cudaStream_t stream, bool allows_tf32) : stream_(stream), allows_tf32_(allows_tf32) {}

Dnn::~Dnn() = default;

absl::Status Dnn::Open() {
  if (handle_ != nullptr) return absl::OkStatus();
  RETURN_IF_ERROR(Check(Api().cudnnCreate(&handle_)));
  return Check(Api().cudnnSetStream(handle_, stream_));
}

std::unique_ptr<Dnn::Setup> Dnn::MakeSetup(const LibraryConvolution& call) {
  const ConvolutionShape& shape = call.shape;
  if (!CanDescribe(shape)) return nullptr;
  const Functions& api = Api();
  const auto& [depth, height, width] = shape.geometry;
  const cudnnDataType_t type =
      call.element_bytes == sizeof(double) ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
  const cudnnMathType_t math = allows_tf32_ ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH;
  const auto n = [](int64_t size) { return static_cast<int>(size); };
  const int outputs = n(shape.groups * shape.group_outputs);

  auto setup = std::make_unique<Setup>();
  std::array<cudnnConvolutionFwdAlgoPerf_t, size_t{2} * CUDNN_CONVOLUTION_FWD_ALGO_COUNT> choices =
      {};
  int count = 0;
  // Success is zero, so the first failure ends the chain.
  if (api.cudnnCreateTensorDescriptor(&setup->in) || api.cudnnCreateTensorDescriptor(&setup->out) ||
      api.cudnnCreateFilterDescriptor(&setup->filter) ||
      api.cudnnCreateConvolutionDescriptor(&setup->convolution) ||
      api.cudnnSetTensor4dDescriptor(setup->in, CUDNN_TENSOR_NHWC, type, n(shape.batch),
                                     n(shape.groups * shape.group_inputs), n(height.input),
                                     n(width.input)) ||
      api.cudnnSetTensor4dDescriptor(setup->out, CUDNN_TENSOR_NHWC, type, n(shape.batch), outputs,
                                     n(height.output), n(width.output)) ||
      api.cudnnSetFilter4dDescriptor(setup->filter, type, CUDNN_TENSOR_NHWC, outputs,
                                     n(shape.group_inputs), n(height.size), n(width.size)) ||
      api.cudnnSetConvolution2dDescriptor(
          setup->convolution, n(height.pad_before), n(width.pad_before), n(height.stride),
          n(width.stride), n(height.dilation), n(width.dilation), CUDNN_CROSS_CORRELATION, type) ||
      api.cudnnSetConvolutionGroupCount(setup->convolution, n(shape.groups)) ||
      api.cudnnSetConvolutionMathType(setup->convolution, math) ||
      api.cudnnGetConvolutionForwardAlgorithm_v7(handle_, setup->in, setup->filter,
                                                 setup->convolution, setup->out, choices.size(),
                                                 &count, choices.data())) {
    return nullptr;
  }
  for (const cudnnConvolutionFwdAlgoPerf_t& choice : std::span(choices).first(count)) {
    if (choice.status != CUDNN_STATUS_SUCCESS || !SumsTermByTerm(choice.algo) ||
        choice.memory > LibraryConvolution::kWorkspaceBytes)
      continue;
    setup->algorithm = choice.algo;
    return setup;
  }
  return nullptr;
}

const Dnn::Setup* Dnn::SetupFor(const LibraryConvolution& call) {
  constexpr size_t kMaxSetups = 1024;
  std::string key(reinterpret_cast<const char*>(&call.shape), sizeof(call.shape));
  key.push_back(static_cast<char>(call.element_bytes));
  if (const auto found = setups_.find(key); found != setups_.end()) return found->second.get();
  if (setups_.size() == kMaxSetups) setups_.clear();
  return (setups_[key] = MakeSetup(call)).get();
}

bool Dnn::Takes(const LibraryConvolution& call) {
  constexpr uintptr_t kAlignment = 16;
  return reinterpret_cast<uintptr_t>(call.in) % kAlignment == 0 && Open().ok() &&
         SetupFor(call) != nullptr;
}

absl::Status Dnn::Convolve(const LibraryConvolution& call) {
  const Setup* setup = SetupFor(call);
  if (setup == nullptr) return Internal("cuDNN refuses a convolution that it had accepted");
  const auto run = [&]<typename T>(T one, T zero) {
    return Check(Api().cudnnConvolutionForward(
        handle_, &one, setup->in, call.in, setup->filter, call.filter, setup->convolution,
        setup->algorithm, call.workspace.data, call.workspace.bytes, &zero, setup->out, call.out));
  };
  return call.element_bytes == sizeof(double) ? run(1.0, 0.0) : run(1.0F, 0.0F);
}

}  // namespace runnel::gpu
