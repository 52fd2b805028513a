load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "all_rules",
    srcs = ["all_rules.cc"],
    hdrs = ["all_rules.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":batch_norm_rules",
        ":control_flow_rules",
        ":convolution_rules",
        ":elementwise_rules",
        ":function_rules",
        ":fused_call_rules",
        ":gather_rules",
        ":gradient_rules",
        ":grouping_rules",
        ":join_rules",
        ":kernel_rules",
        ":list_rules",
        ":matmul_rules",
        ":pattern_rules",
        ":pool_rules",
        ":rearrange_rules",
        ":reduction_rules",
        ":rules",
        ":slice_rules",
        ":tensor_array_rules",
        ":value_rules",
        ":variable_rules",
    ],
)

cc_library(
    name = "assumptions",
    srcs = ["assumptions.cc"],
    hdrs = ["assumptions.h"],
    deps = [
        "//compiler/ir:dim",
        "//framework:shape",
    ],
)

cc_library(
    name = "carried",
    srcs = ["carried.cc"],
    hdrs = ["carried.h"],
    deps = [
        ":op",
        "//compiler/lowering/lib:rearrange",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "control_flow_rules",
    srcs = ["control_flow_rules.cc"],
    hdrs = ["control_flow_rules.h"],
    deps = [
        ":carried",
        ":rules",
        "//compiler/lowering/lib:loops",
        "//framework/ops:value_ops",
    ],
)

cc_library(
    name = "elementwise_rules",
    srcs = ["elementwise_rules.cc"],
    hdrs = ["elementwise_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:math",
        "//compiler/lowering/lib:rearrange",
    ],
)

cc_library(
    name = "fused_call_rules",
    srcs = ["fused_call_rules.cc"],
    hdrs = ["fused_call_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
        "//framework/ops:fused_calls",
        "//kernels/gpu:attention_tiling",
    ],
)

cc_library(
    name = "gather_rules",
    srcs = ["gather_rules.cc"],
    hdrs = ["gather_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
        "//framework/ops:gather_ops",
    ],
)

cc_library(
    name = "item",
    hdrs = ["item.h"],
    deps = [
        "//compiler/lowering/lib:array",
        "//framework:tensor",
    ],
)

cc_library(
    name = "join_rules",
    srcs = ["join_rules.cc"],
    hdrs = ["join_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
    ],
)

cc_library(
    name = "kernel_rules",
    srcs = ["kernel_rules.cc"],
    hdrs = ["kernel_rules.h"],
    deps = [
        ":rules",
        "//framework/ops:epilogue_ops",
    ],
)

cc_library(
    name = "known_values",
    srcs = ["known_values.cc"],
    hdrs = ["known_values.h"],
    deps = [
        ":assumptions",
        ":signature",
        "//compiler/ir",
        "//compiler/ir:elements",
        "//compiler/ir:evaluator",
    ],
)

cc_library(
    name = "list_access",
    srcs = ["list_access.cc"],
    hdrs = ["list_access.h"],
    deps = [
        ":op",
        "//compiler/lowering/lib:rearrange",
        "//kernels/common:elements",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "list_concat",
    srcs = ["list_concat.cc"],
    hdrs = ["list_concat.h"],
    deps = [
        ":list_access",
        ":list_pieces",
        ":op",
        "//compiler/lowering/lib:rearrange",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "list_pieces",
    srcs = ["list_pieces.cc"],
    hdrs = ["list_pieces.h"],
    deps = [
        ":list_access",
        ":op",
        "//compiler/lowering/lib:rearrange",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "list_rules",
    srcs = ["list_rules.cc"],
    hdrs = ["list_rules.h"],
    deps = [
        ":list_access",
        ":list_concat",
        ":list_pieces",
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
    ],
)

cc_library(
    name = "lower",
    srcs = ["lower.cc"],
    hdrs = ["lower.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":all_rules",
        ":item",
        ":op",
        ":rules",
        ":signature",
        ":variables",
        "//common_runtime/executor:plan",
        "//common_runtime/graph:steering_reads",
        "//compiler/ir",
        "//compiler/ir:verifier",
        "//framework:accelerator",
        "//framework/weights:weight",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "op",
    srcs = ["op.cc"],
    hdrs = ["op.h"],
    deps = [
        ":assumptions",
        ":item",
        ":known_values",
        ":variables",
        "//common_runtime/executor:plan",
        "//compiler/lowering/lib:rearrange",
        "//framework:accelerator",
        "//framework:errors",
        "//framework:op_def",
        "//framework:shape_context",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "pattern_rules",
    srcs = ["pattern_rules.cc"],
    hdrs = ["pattern_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
        "//framework/ops:indexing_ops",
    ],
)

cc_library(
    name = "matmul_rules",
    srcs = ["matmul_rules.cc"],
    hdrs = ["matmul_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
        "//compiler/lowering/lib:math",
        "//compiler/lowering/lib:matmul",
        "//compiler/lowering/lib:rearrange",
        "//framework/ops:einsum_op",
        "//framework/ops:matmul_ops",
        "//framework/ops:precision",
    ],
)

cc_library(
    name = "rearrange_rules",
    srcs = ["rearrange_rules.cc"],
    hdrs = ["rearrange_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:rearrange",
        "//framework/ops:block_copy",
        "//framework/ops/array:layered_copy",
    ],
)

cc_library(
    name = "reduction_rules",
    srcs = ["reduction_rules.cc"],
    hdrs = ["reduction_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:loops",
        "//compiler/lowering/lib:rearrange",
    ],
)

cc_library(
    name = "rules",
    hdrs = ["rules.h"],
    deps = [
        ":op",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        "//compiler/ir:dim",
        "//compiler/ir:opcode",
        "//framework:tensor",
    ],
)

cc_library(
    name = "slice_rules",
    srcs = ["slice_rules.cc"],
    hdrs = ["slice_rules.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
        "//framework:shape_context",
        "//framework/ops:slice_ops",
        "//framework/ops:strided_slice",
    ],
)

cc_library(
    name = "value_rules",
    srcs = ["value_rules.cc"],
    hdrs = ["value_rules.h"],
    deps = [
        ":rules",
        "//compiler/lowering/lib:math",
        "//framework/ops:transfer_ops",
        "//framework/ops/xla:primitives",
    ],
)

cc_library(
    name = "variable_rules",
    srcs = ["variable_rules.cc"],
    hdrs = ["variable_rules.h"],
    deps = [
        ":rules",
        ":slice_rules",
        "//common_runtime/graph:steering_reads",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:math",
        "//compiler/lowering/lib:rearrange",
        "//framework/ops:variable_ops",
        "//framework/ops/training:update_formulas",
    ],
)

cc_library(
    name = "variables",
    srcs = ["variables.cc"],
    hdrs = ["variables.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//common_runtime/executor:plan"],
)

cc_library(
    name = "convolution_rules",
    srcs = ["convolution_rules.cc"],
    hdrs = ["convolution_rules.h"],
    deps = [
        ":kernel_rules",
        ":op",
        ":rules",
        "//compiler/lowering/lib:math",
        "//compiler/lowering/lib:matmul",
        "//compiler/lowering/lib:rearrange",
        "//compiler/lowering/lib:windows",
        "//framework/ops:convolution_ops",
        "//framework/ops:epilogue_ops",
        "//framework/ops:precision",
    ],
)

cc_library(
    name = "batch_norm_rules",
    srcs = ["batch_norm_rules.cc"],
    hdrs = ["batch_norm_rules.h"],
    deps = [
        ":op",
        ":reduction_rules",
        ":rules",
        "//compiler/lowering/lib:rearrange",
    ],
)

cc_library(
    name = "pool_rules",
    srcs = ["pool_rules.cc"],
    hdrs = ["pool_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
        "//compiler/lowering/lib:rearrange",
        "//compiler/lowering/lib:windows",
    ],
)

cc_library(
    name = "function_rules",
    srcs = ["function_rules.cc"],
    hdrs = ["function_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
    ],
)

cc_library(
    name = "gradient_rules",
    srcs = ["gradient_rules.cc"],
    hdrs = ["gradient_rules.h"],
    deps = [
        ":rules",
        "//framework/ops:shape_pattern",
    ],
)

cc_library(
    name = "grouping_rules",
    srcs = ["grouping_rules.cc"],
    hdrs = ["grouping_rules.h"],
    deps = [
        ":kernel_rules",
        ":rules",
    ],
)

cc_library(
    name = "tensor_array_rules",
    srcs = ["tensor_array_rules.cc"],
    hdrs = ["tensor_array_rules.h"],
    deps = [
        ":list_access",
        ":rules",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:rearrange",
    ],
)
