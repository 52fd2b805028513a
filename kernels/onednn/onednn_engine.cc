#include "kernels/onednn/onednn_engine.h"

#include <string>
#include <string_view>

#include "framework/base/errors.h"
#include "kernels/cpu/elementwise_kernels.h"
#include "kernels/onednn/runtime.h"

namespace runnel {
namespace {

using Dims = dnnl::memory::dims;
using Layout = dnnl::memory::desc;
constexpr auto kFloat = dnnl::memory::data_type::f32;

// oneDNN has no fast kernels for int8 with a scale for each block, so that too means bfloat16 here.
dnnl::memory::data_type FactorType(const ContractionOptions& options) {
  return options.precision == Precision::kExact ? kFloat : dnnl::memory::data_type::bf16;
}

int PostOpArgument(int64_t index) {
  return DNNL_ARG_ATTR_MULTIPLE_POST_OP(static_cast<int>(index)) | DNNL_ARG_SRC_1;
}

// The layouts of the operands as Runnel holds them.
struct Layouts {
  Layout WantedInput(const ContractionOptions& options) const {
    return {input.get_dims(), FactorType(options), input.get_strides()};
  }
  // Lets oneDNN choose the layout of weights that are packed only once.
  Layout WantedWeights(const ContractionOptions& options, bool must_pack) const {
    return must_pack || options.constant_weights != nullptr
               ? Layout(weights.get_dims(), FactorType(options), dnnl::memory::format_tag::any)
               : Layout(weights.get_dims(), FactorType(options), weights.get_strides());
  }

  Layout input, weights, bias, output;
  Layout channels = {};  // One row of the normalization, with the output's rank.
  int input_argument = DNNL_ARG_SRC, output_argument = DNNL_ARG_DST;
};

dnnl::primitive_attr Attributes(const Epilogue& epilogue, const Layouts& layouts) {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  dnnl::post_ops post_ops;
  using enum dnnl::algorithm;
  if (epilogue.has_normalization) {
    for (const dnnl::algorithm step :
         {binary_sub, epilogue.divides ? binary_div : binary_mul, binary_add})
      post_ops.append_binary(step, layouts.channels);
  }
  if (epilogue.has_residual) post_ops.append_binary(binary_add, layouts.output);
  attributes.set_post_ops(post_ops);
  return attributes;
}

std::string NameOf(Layout layout) {
  const std::vector<uint8_t> blob = layout.get_blob();
  return {blob.begin(), blob.end()};
}

dnnl::primitive Reorder(const Layout& from, const Layout& to) {
  return dnnl::reorder(dnnl::reorder::primitive_desc(OneDnnEngine(), from, OneDnnEngine(), to));
}

// The bias, the normalization and the residual are the primitive's. The activation is Runnel's own
// loop, since oneDNN's fused ones turn NaN into a number.
class Primitive final : public Contraction {
 public:
  Primitive(const dnnl::primitive_desc& description, const Layouts& layouts,
            const ContractionOptions& options)
      : primitive_(description),
        layouts_(layouts),
        input_(layouts.WantedInput(options)),
        packed_(description.weights_desc()),
        scratch_(description.scratchpad_desc()),
        plain_weights_(options.constant_weights),
        weights_(options.constant_weights, NameOf(layouts.weights) + NameOf(packed_),
                 DataType::kUint8, static_cast<int64_t>(packed_.get_size())),
        activation_(FindUnaryLoop(ActivationName(options.epilogue.activation), options.dtype)),
        alpha_(options.epilogue.alpha) {
    if (input_ != layouts.input) narrow_ = Reorder(layouts.input, input_);
    if (packed_ != layouts.weights) pack_ = Reorder(layouts.weights, packed_);
  }

  absl::Status Run(const ContractionOperands& operands, Workers& workers,
                   BufferPool& buffers) override {
    Scratch narrow(buffers), packed(buffers), scratch(buffers);
    const auto pack = [&](const Tensor& plain, Tensor& to) {
      return Execute(
          pack_, {{DNNL_ARG_FROM, Wrap(layouts_.weights, plain)}, {DNNL_ARG_TO, Wrap(packed_, to)}},
          workers);
    };
    ASSIGN_OR_RETURN(const Tensor* weights, pack_ ? weights_.Get(*operands.weights, packed, pack)
                                                  : plain_weights_.Get(*operands.weights));
    RETURN_IF_ERROR(
        scratch.Allocate(DataType::kUint8, {static_cast<int64_t>(scratch_.get_size())}));
    if (narrow_) {
      RETURN_IF_ERROR(narrow.Allocate(DataType::kBfloat16, operands.input->shape()));
      RETURN_IF_ERROR(Execute(narrow_,
                              {{DNNL_ARG_FROM, Wrap(layouts_.input, *operands.input)},
                               {DNNL_ARG_TO, Wrap(input_, *narrow)}},
                              workers));
    }
    Bind(layouts_.input_argument, input_, narrow_ ? &*narrow : operands.input);
    Bind(DNNL_ARG_WEIGHTS, packed_, weights);
    Bind(DNNL_ARG_BIAS, layouts_.bias, operands.bias);
    const int64_t rows = operands.normalization != nullptr ? Epilogue::kNormalizationRows : 0;
    for (int64_t row = 0; row < rows; ++row) {
      Bind(PostOpArgument(row), layouts_.channels, operands.normalization,
           row * operands.normalization->dim(1));
    }
    Bind(PostOpArgument(rows), layouts_.output, operands.residual);
    Bind(layouts_.output_argument, layouts_.output, operands.output);
    Bind(DNNL_ARG_SCRATCHPAD, scratch_, &*scratch);
    RETURN_IF_ERROR(Execute(primitive_, arguments_, workers));
    if (activation_.run != nullptr)
      RunUnary(activation_, alpha_, *operands.output, *operands.output, workers);
    return absl::OkStatus();
  }

 private:
  void Bind(int argument, const Layout& layout, const Tensor* tensor, int64_t first_float = 0) {
    if (tensor == nullptr) return;
    dnnl::memory& memory = arguments_[argument];
    if (!memory) memory = Wrap(layout, *tensor);
    memory.set_data_handle(const_cast<char*>(tensor->data<char>()) + first_float * sizeof(float));
  }

  const dnnl::primitive primitive_;
  const Layouts layouts_;
  const Layout input_, packed_, scratch_;
  dnnl::primitive narrow_, pack_;
  PlainWeights plain_weights_;
  PackedWeights weights_;
  const UnaryLoop activation_;
  const float alpha_;
  PrimitiveArguments arguments_;
};

// `describe` fills in the layouts and returns the primitive's description.
std::unique_ptr<Contraction> Create(const ContractionOptions& options,
                                    absl::FunctionRef<dnnl::primitive_desc(Layouts&)> describe) {
  std::unique_ptr<Contraction> contraction;
  if (options.dtype != DataType::kFloat32) return contraction;
  CreatePrimitives(options.threads, [&] {
    Layouts layouts;
    const dnnl::primitive_desc description = describe(layouts);
    const bool is_reference = std::string_view(description.impl_info_str()).starts_with("ref");
    if (!is_reference) contraction = std::make_unique<Primitive>(description, layouts, options);
  });
  return contraction;
}

// `operand` counts whole matrices, as the plan's batch does.
Layout Matrices(const MatMulPlan& plan, int operand, int64_t rows, int64_t columns,
                bool transposed) {
  Dims dims, strides;
  for (size_t axis = 0; axis < plan.batch.dims.size() && plan.batch.size > 1; ++axis) {
    const int64_t stride = plan.batch.strides[operand][axis];
    dims.push_back(stride == 0 ? 1 : plan.batch.dims[axis]);
    strides.push_back(std::max<int64_t>(stride, 1) * rows * columns);
  }
  dims.insert(dims.end(), {rows, columns});
  strides.insert(strides.end(), {transposed ? 1 : columns, transposed ? rows : 1});
  return {dims, kFloat, strides};
}

Layout Dense(const Dims& dims) {
  const Ints strides = Shape(dims).Strides();
  return {dims, kFloat, Dims(strides.begin(), strides.end())};
}

// The filter is [taps..., group inputs, groups, group outputs], which oneDNN lists in another
// order.
Layout Filter(const ConvolutionPlan& plan, const OneDnnWindow& window) {
  Dims dims = {plan.group_outputs(), plan.group_inputs()}, strides = {1, plan.out_channels};
  if (plan.groups > 1) {
    dims.insert(dims.begin(), plan.groups);
    strides.insert(strides.begin(), plan.group_outputs());
  }
  dims.insert(dims.end(), window.sizes.begin(), window.sizes.end());
  for (const int64_t stride : Shape(window.sizes).Strides())
    strides.push_back(stride * plan.group_inputs() * plan.out_channels);
  return {dims, kFloat, strides};
}

dnnl::convolution_forward::primitive_desc Forward(const ConvolutionPlan& plan,
                                                  const OneDnnWindow& window,
                                                  const ContractionOptions& options,
                                                  Layouts& layouts) {
  layouts = {window.Input(plan.in_channels), Filter(plan, window),
             options.epilogue.has_bias ? Dense({plan.out_channels}) : Layout(),
             window.Output(plan.out_channels)};
  Dims channels(layouts.output.get_ndims(), 1);
  channels[1] = plan.out_channels;
  layouts.channels = Dense(channels);
  return {OneDnnEngine(),
          dnnl::prop_kind::forward_inference,
          dnnl::algorithm::convolution_direct,
          layouts.WantedInput(options),
          layouts.WantedWeights(options, true),
          layouts.bias,
          layouts.output,
          window.strides,
          window.gaps,
          window.pad_before,
          window.pad_after,
          Attributes(options.epilogue, layouts)};
}

class Engine final : public ContractionEngine {
 public:
  std::unique_ptr<Contraction> MatMul(const MatMulPlan& plan,
                                      const ContractionOptions& options) const override {
    return Create(options, [&](Layouts& layouts) -> dnnl::primitive_desc {
      Dims output(plan.batch.dims.begin(),
                  plan.batch.size > 1 ? plan.batch.dims.end() : plan.batch.dims.begin()),
          bias(output.size() + 1, 1);
      output.insert(output.end(), {plan.m, plan.n});
      bias.push_back(plan.n);
      layouts = {Matrices(plan, 0, plan.m, plan.k, plan.transpose_a),
                 Matrices(plan, 1, plan.k, plan.n, plan.transpose_b),
                 options.epilogue.has_bias ? Dense(bias) : Layout(), Dense(output), Dense(bias)};
      return dnnl::matmul::primitive_desc(OneDnnEngine(), layouts.WantedInput(options),
                                          layouts.WantedWeights(options, false), layouts.bias,
                                          layouts.output, Attributes(options.epilogue, layouts));
    });
  }

  std::unique_ptr<Contraction> Convolution(const ConvolutionPlan& plan,
                                           const ContractionOptions& options) const override {
    return Create(options, [&](Layouts& layouts) -> dnnl::primitive_desc {
      return Forward(plan, OneDnnWindow(plan.window), options, layouts);
    });
  }

  std::unique_ptr<Contraction> TransposedConvolution(
      const ConvolutionPlan& plan, const ContractionOptions& options) const override {
    return Create(options, [&](Layouts& layouts) -> dnnl::primitive_desc {
      const OneDnnWindow window(plan.window);
      const auto forward = Forward(plan, window, options, layouts);
      layouts = {layouts.output,    layouts.weights,  {}, layouts.input, {},
                 DNNL_ARG_DIFF_DST, DNNL_ARG_DIFF_SRC};
      return dnnl::convolution_backward_data::primitive_desc(
          OneDnnEngine(), dnnl::algorithm::convolution_direct, layouts.output,
          layouts.WantedWeights(options, true), layouts.input, window.strides, window.gaps,
          window.pad_before, window.pad_after, forward, Attributes({}, {}));
    });
  }
};

}  // namespace

const ContractionEngine& OneDnnContractions() {
  static const auto* const engine = new Engine;
  return *engine;
}

}  // namespace runnel
