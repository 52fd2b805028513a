// Times oneDNN's kernels beside Runnel's own, on layers of common networks. The choices in
// onednn_device.cc rest on it.

#include <chrono>
#include <string>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "common_runtime/threads/thread_pool.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/standard_ops.h"
#include "kernels/onednn/onednn_device.h"
#include "kernels/onednn/runtime.h"
#include "testing/graph_text.h"
#include "testing/test_model.h"

namespace runnel {
namespace {

struct Layer {
  std::string name;
  Shape input, weights;
  std::string op;  // Takes x, and w if there are weights.
  bool weights_vary = false;
};

Layer Convolution(int64_t side, int64_t taps, int64_t inputs, int64_t outputs, int stride = 1) {
  return {absl::StrCat("conv", taps, "x", taps, "s", stride, "/", side, "x", side, "x", inputs,
                       "->", outputs),
          {1, side, side, inputs},
          {taps, taps, inputs, outputs},
          absl::StrCat("Conv2D(x, w) padding=SAME strides=[1,", stride, ",", stride, ",1]")};
}

std::vector<Layer> Layers() {
  return {
      Convolution(224, 7, 3, 64, 2),
      Convolution(56, 1, 64, 256),
      Convolution(14, 1, 1024, 256),
      Convolution(56, 3, 64, 64),
      Convolution(14, 3, 256, 256),
      Convolution(56, 3, 128, 128, 2),
      Convolution(32, 5, 32, 64),
      {"depthwise3x3/56x56x144",
       {1, 56, 56, 144},
       {3, 3, 144, 1},
       "DepthwiseConv2dNative(x, w) padding=SAME strides=[1,1,1,1]"},
      {"grouped3x3/56x56x128/32",
       {1, 56, 56, 128},
       {3, 3, 4, 128},
       "Conv2D(x, w) padding=SAME strides=[1,1,1,1]"},
      {"conv3d/16x16x16x16->32",
       {1, 16, 16, 16, 16},
       {3, 3, 3, 16, 32},
       "Conv3D(x, w) padding=SAME strides=[1,1,1,1,1]"},
      {"transposed4x4s2/32x32x128->64",
       {1, 32, 32, 128},
       {4, 4, 64, 128},
       "Conv2DBackpropInput(sizes, w, x) padding=SAME strides=[1,2,2,1]"},
      {"transposed3x3s1/64x64x64->64",
       {1, 64, 64, 64},
       {3, 3, 64, 64},
       "Conv2DBackpropInput(sizes, w, x) padding=SAME strides=[1,1,1,1]"},
      {"matmul/1x128x512", {1, 128}, {128, 512}, "MatMul(x, w)"},
      {"matmul/128x512x2048", {128, 512}, {512, 2048}, "MatMul(x, w)"},
      {"matmul/varying/1024x1024x1024", {1024, 1024}, {1024, 1024}, "MatMul(x, w)", true},
      {"matmul/varying/8x128x64x128",
       {8, 128, 64},
       {8, 128, 64},
       "BatchMatMulV2(x, w) adj_y=true",
       true},
      {"maxpool3x3s2/112x112x64",
       {1, 112, 112, 64},
       {},
       "MaxPool(x) ksize=[1,3,3,1] padding=SAME strides=[1,2,2,1]"},
      {"avgpool3x3s1/35x35x256",
       {1, 35, 35, 256},
       {},
       "AvgPool(x) ksize=[1,3,3,1] padding=SAME strides=[1,1,1,1]"},
  };
}

void TimeLayer(benchmark::State& state, const Layer& layer, const Device* device) {
  std::mt19937 random(1);
  FunctionLibrary library(StandardOps());
  const auto region = ParseGraph(
      absl::StrCat(
          "x = Arg float32\nw = ", layer.weights_vary ? "Arg float32" : "Const float32[]{0}",
          "\nsizes = Const int32[2]{64}\ny = ", layer.op, "\nreturn y"),
      library);
  std::vector<Tensor> inputs = {RandomTensor(DataType::kFloat32, layer.input, random),
                                RandomTensor(DataType::kFloat32, layer.weights, random)};
  if (!layer.weights_vary) {
    GraphBuilder(region->graph, StandardOps()).RewriteAsConstant(*region->graph.node(1), inputs[1]);
    inputs.pop_back();
  }
  TestModel model(*region, library, {device});
  if (const auto first = model.Run(inputs); !first.ok())
    return state.SkipWithError(first.status().ToString());
  while (state.KeepRunning()) benchmark::DoNotOptimize(model.Run(inputs));
}

// oneDNN's best case: its own blocked layouts throughout, and no reorder at either end.
void TimeBlocked(benchmark::State& state, const Layer& layer, int64_t stride, int64_t groups) {
  const std::shared_ptr<ThreadPool> pool = ThreadPool::Shared(0);
  const int64_t side = layer.input.dim(1), taps = layer.weights.dim(0), inputs = layer.input.back(),
                result = CeilDiv(side, stride);
  const int64_t outputs = groups > 1 ? inputs : layer.weights.back(),
                padding = std::max<int64_t>((result - 1) * stride + taps - side, 0);
  const auto any = [](const dnnl::memory::dims& dims) {
    return dnnl::memory::desc(dims, dnnl::memory::data_type::f32, dnnl::memory::format_tag::any);
  };
  const dnnl::memory::format_tag blocked = OneDnnUses(dnnl::cpu_isa::avx512_core)
                                               ? dnnl::memory::format_tag::nChw16c
                                               : dnnl::memory::format_tag::nChw8c;
  dnnl::convolution_forward::primitive_desc description;
  CreatePrimitives(pool->size(), [&] {
    description = {
        OneDnnEngine(),
        dnnl::prop_kind::forward_inference,
        dnnl::algorithm::convolution_direct,
        {{1, inputs, side, side},
         dnnl::memory::data_type::f32,
         inputs < 8 ? dnnl::memory::format_tag::nchw : blocked},
        groups > 1 ? any({groups, 1, 1, taps, taps}) : any({outputs, inputs, taps, taps}),
        {{1, outputs, result, result}, dnnl::memory::data_type::f32, blocked},
        {stride, stride},
        {padding / 2, padding / 2},
        {padding - padding / 2, padding - padding / 2}};
  });
  std::mt19937 random(1);
  std::vector<Tensor> tensors;
  PrimitiveArguments arguments;
  for (const auto& [argument, layout] : {std::pair{DNNL_ARG_SRC, description.src_desc()},
                                         {DNNL_ARG_WEIGHTS, description.weights_desc()},
                                         {DNNL_ARG_DST, description.dst_desc()}}) {
    arguments[argument] =
        Wrap(layout, tensors.emplace_back(RandomTensor(
                         DataType::kFloat32,
                         {static_cast<int64_t>(layout.get_size() / sizeof(float))}, random)));
  }
  const dnnl::primitive primitive(description);
  while (state.KeepRunning()) benchmark::DoNotOptimize(Execute(primitive, arguments, *pool));
}

[[maybe_unused]] const bool kRegistered = [] {
  static const auto* const onednn = new Device(MakeAllOneDnnDevice(TestDevice()));
  const auto add = [](const std::string& name, const auto& body) {
    benchmark::RegisterBenchmark(name, body)->UseRealTime()->Unit(benchmark::kMicrosecond);
  };
  for (const Layer& layer : Layers()) {
    add(layer.name + "/own",
        [layer](benchmark::State& state) { TimeLayer(state, layer, &TestDevice()); });
    add(layer.name + "/onednn",
        [layer](benchmark::State& state) { TimeLayer(state, layer, onednn); });
    const bool is_depthwise = layer.name.starts_with("depthwise");
    if (!is_depthwise && (!layer.name.starts_with("conv") || layer.input.rank() != 4)) continue;
    const int64_t stride = layer.op.ends_with("2,1]") ? 2 : 1,
                  groups = is_depthwise ? layer.input.back() : 1;
    add(layer.name + "/onednn_blocked",
        [=](benchmark::State& state) { TimeBlocked(state, layer, stride, groups); });
  }
  return true;
}();

}  // namespace
}  // namespace runnel
