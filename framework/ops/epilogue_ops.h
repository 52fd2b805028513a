#ifndef RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "framework/graph/attr.h"
#include "framework/graph/op_def.h"

namespace runnel {

enum class Activation : uint8_t {
  kNone,
  kRelu,
  kRelu6,
  kLeakyRelu,
  kElu,
  kTanh,
  kSigmoid,
  kSwish,
  kGelu,
  kGeluTanh
};

// Returns the activation's name, which is the name of TensorFlow's op if there is one.
std::string_view ActivationName(Activation activation);

// An Epilogue is the elementwise work that is fused into a matmul or convolution, whose result is
// x:
//
//   activation(((x + bias) - mean) * scale + offset + residual)
//
// Each step rounds by itself, as the ops that it stands for would. An op with an epilogue has the
// plan of its plain form, and after that form's two inputs takes three optional ones: a bias along
// the last axis, a normalization whose three rows are the mean, scale and offset along that axis,
// and a residual that broadcasts with x.
struct Epilogue {
  static constexpr int64_t kMeanRow = 0, kScaleRow = 1, kOffsetRow = 2, kNormalizationRows = 3;

  static Epilogue FromAttrs(const AttrMap& attrs);
  void ToAttrs(AttrMap& attrs) const;

  int normalization_input() const { return has_bias ? 3 : 2; }

  bool has_bias = false;
  bool has_normalization = false;
  bool divides = false;  // The normalization divides by its scale, which rounds differently.
  bool has_residual = false;
  Activation activation = Activation::kNone;
  float alpha = 0;  // LeakyRelu's slope.
};

// Returns the name of the form of `op` that has an epilogue. That form exists only if the registry
// has it.
std::string WithEpilogue(std::string_view op);

// Returns whether `op` is a matmul, an Einsum or a convolution that sums over channels, with or
// without an epilogue.
bool IsContraction(std::string_view op);

// _Activation applies an activation alone, and has an Epilogue's attributes. It replaces
// activations that graphs spell in several ops, such as GELU.
inline constexpr std::string_view kActivationOp = "_Activation";

// Runnel's own ops, which only graph rewrites make. Their plain forms must be defined already.
void DefineEpilogueOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_
