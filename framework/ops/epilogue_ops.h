#ifndef RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "framework/attr.h"
#include "framework/op_def.h"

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

// That of the op, where there is one.
std::string_view ActivationName(Activation activation);

// What follows a matrix product or convolution: activation(product + bias + residual).
// An op with an epilogue has the plan of its plain form, and after that form's two inputs takes a
// bias along the last axis, then a residual that broadcasts with the product; each is optional.
struct Epilogue {
  static Epilogue FromAttrs(const AttrMap& attrs);
  void ToAttrs(AttrMap& attrs) const;

  bool has_bias = false;
  bool has_residual = false;
  Activation activation = Activation::kNone;
  float alpha = 0;  // LeakyRelu's slope.
};

// The name of the form of `op` that has an epilogue. The registry says whether there is one.
std::string WithEpilogue(std::string_view op);

// An activation alone, with an Epilogue's attributes. It stands for those that take several ops.
inline constexpr std::string_view kActivationOp = "_Activation";

// Runnel's own ops, which only graph rewrites make. Their plain forms must be defined already.
void DefineEpilogueOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_EPILOGUE_OPS_H_
