load("//tools/cc:defs.bzl", "cc_library")

cc_library(
    name = "all_rules",
    srcs = [
        "all_rules.cc",
        "batch_norm_rules.cc",
        "control_flow_rules.cc",
        "convolution_rules.cc",
        "elementwise_rules.cc",
        "function_rules.cc",
        "fused_call_rules.cc",
        "gather_rules.cc",
        "gradient_rules.cc",
        "grouping_rules.cc",
        "join_rules.cc",
        "list_rules.cc",
        "matmul_rules.cc",
        "pattern_rules.cc",
        "pool_rules.cc",
        "rearrange_rules.cc",
        "tensor_array_rules.cc",
        "value_rules.cc",
        "variable_rules.cc",
    ],
    hdrs = ["all_rules.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":carried",
        ":kernel_rules",
        ":list_access",
        ":list_concat",
        ":list_pieces",
        ":op",
        ":reduction_rules",
        ":rules",
        ":slice_rules",
        "//common_runtime/graph:steering_reads",
        "//compiler/lowering/lib:indexing",
        "//compiler/lowering/lib:loops",
        "//compiler/lowering/lib:math",
        "//compiler/lowering/lib:matmul",
        "//compiler/lowering/lib:rearrange",
        "//compiler/lowering/lib:windows",
        "//framework/ops:block_copy",
        "//framework/ops:convolution_ops",
        "//framework/ops:einsum_op",
        "//framework/ops:epilogue_ops",
        "//framework/ops:fused_calls",
        "//framework/ops:gather_ops",
        "//framework/ops:indexing_ops",
        "//framework/ops:matmul_ops",
        "//framework/ops:precision",
        "//framework/ops:shape_pattern",
        "//framework/ops:transfer_ops",
        "//framework/ops:value_ops",
        "//framework/ops:variable_ops",
        "//framework/ops/array:layered_copy",
        "//framework/ops/training:update_formulas",
        "//framework/ops/xla:primitives",
        "//kernels/gpu:attention_tiling",
    ],
)

cc_library(
    name = "assumptions",
    srcs = ["assumptions.cc"],
    hdrs = ["assumptions.h"],
    deps = [
        "//compiler/ir:dim",
        "//framework/tensor:shape",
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
    name = "item",
    hdrs = ["item.h"],
    deps = [
        "//compiler/lowering/lib:array",
        "//framework/tensor",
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
        "//framework/execution:accelerator",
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
        "//framework/base:errors",
        "//framework/execution:accelerator",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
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
        "//framework/tensor",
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
        "//framework/graph:shape_context",
        "//framework/ops:slice_ops",
        "//framework/ops:strided_slice",
    ],
)

cc_library(
    name = "variables",
    srcs = ["variables.cc"],
    hdrs = ["variables.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//common_runtime/executor:plan"],
)
