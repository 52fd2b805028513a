#include "kernels/gpu/cuda/cuda_graph.h"

#include <memory>

#include "framework/base/errors.h"
#include "kernels/gpu/cuda/entry_points.h"

namespace runnel::gpu {
namespace {

struct GraphDeleter {
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
};
using Graph = std::unique_ptr<CUgraph_st, GraphDeleter>;

absl::Status Check(cudaError_t error) { return CudaStatus(error, "record a graph"); }

// The commands from `begin` up to `end` hold no Guard.
absl::StatusOr<Graph> Capture(const CommandList& commands, int begin, int end, CudaStream& stream) {
  for (int i = begin; i < end; ++i) {
    if (commands[i].Is<LibraryGemm>()) RETURN_IF_ERROR(stream.blas().Open());
  }
  RETURN_IF_ERROR(Check(cudaStreamBeginCapture(stream.handle(), cudaStreamCaptureModeRelaxed)));
  absl::Status status = stream.Issue(commands, begin, end);
  cudaGraph_t captured = nullptr;
  status.Update(Check(cudaStreamEndCapture(stream.handle(), &captured)));
  Graph graph(captured);
  RETURN_IF_ERROR(status);
  return graph;
}

// Appends nodes to a graph, each of which waits for the last.
class Chain {
 public:
  Chain(cudaGraph_t graph, CudaStream& stream) : graph_(graph), stream_(stream) {}

  absl::Status Append(const CommandList& commands, int begin, int end) {
    while (begin < end) {
      if (const int next = commands.Find(IsGuard, begin, end); next > begin) {
        ASSIGN_OR_RETURN(const Graph captured, Capture(commands, begin, next, stream_));
        cudaGraphNodeParams child = {};
        child.type = cudaGraphNodeTypeGraph;
        child.graph.graph = captured.get();
        RETURN_IF_ERROR(AppendNode(child));
        begin = next;
      } else {
        RETURN_IF_ERROR(AppendGuarded(commands, begin));
        begin += 1 + static_cast<int>(commands[begin].As<Guard>().length);
      }
    }
    return absl::OkStatus();
  }

 private:
  absl::Status AppendNode(cudaGraphNodeParams& parameters) {
    cudaGraphNode_t node = nullptr;
    RETURN_IF_ERROR(Check(
        cudaGraphAddNode(&node, graph_, &last_, nullptr, last_ == nullptr ? 0 : 1, &parameters)));
    last_ = node;
    return absl::OkStatus();
  }

  absl::Status AppendTest(cudaGraphConditionalHandle handle, GuardTest test) {
    void* arguments[] = {&handle, &test};
    cudaGraphNodeParams launch = {};
    launch.type = cudaGraphNodeTypeKernel;
    launch.kernel.func = const_cast<void*>(GuardEntryPoint());
    launch.kernel.gridDim = launch.kernel.blockDim = dim3(1);
    launch.kernel.kernelParams = arguments;
    return AppendNode(launch);
  }

  absl::Status AppendGuarded(const CommandList& commands, int at) {
    const auto& guard = commands[at].As<Guard>();
    cudaGraphConditionalHandle handle = 0;
    RETURN_IF_ERROR(Check(cudaGraphConditionalHandleCreate(&handle, graph_)));
    RETURN_IF_ERROR(AppendTest(handle, guard.test));
    cudaGraphNodeParams conditional = {};
    conditional.type = cudaGraphNodeTypeConditional;
    conditional.conditional = {
        handle, guard.repeats != 0 ? cudaGraphCondTypeWhile : cudaGraphCondTypeIf, 1, nullptr};
    RETURN_IF_ERROR(AppendNode(conditional));
    Chain body(conditional.conditional.phGraph_out[0], stream_);
    RETURN_IF_ERROR(body.Append(commands, at + 1, at + 1 + static_cast<int>(guard.length)));
    return guard.repeats != 0 ? body.AppendTest(handle, guard.test) : absl::OkStatus();
  }

  cudaGraph_t graph_;
  CudaStream& stream_;
  cudaGraphNode_t last_ = nullptr;
};

absl::StatusOr<Graph> Build(const CommandList& commands, CudaStream& stream) {
  if (commands.Find(IsGuard, 0, commands.size()) == commands.size())
    return Capture(commands, 0, commands.size(), stream);
  cudaGraph_t empty = nullptr;
  RETURN_IF_ERROR(Check(cudaGraphCreate(&empty, 0)));
  Graph graph(empty);
  RETURN_IF_ERROR(Chain(graph.get(), stream).Append(commands, 0, commands.size()));
  return graph;
}

}  // namespace

absl::StatusOr<cudaGraphExec_t> RecordGraph(const CommandList& commands, CudaStream& stream) {
  ASSIGN_OR_RETURN(const Graph graph, Build(commands, stream));
  cudaGraphExec_t executable = nullptr;
  RETURN_IF_ERROR(
      CudaStatus(cudaGraphInstantiate(&executable, graph.get()), "instantiate a graph"));
  return executable;
}

}  // namespace runnel::gpu
