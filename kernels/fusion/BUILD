load("//tools/cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = ["//kernels:__subpackages__"])

cc_library(
    name = "attention_form",
    srcs = ["attention_form.cc"],
    hdrs = ["attention_form.h"],
    deps = [":grid"],
)

cc_library(
    name = "expression",
    srcs = [
        "expression.cc",
        "layout.cc",
    ],
    hdrs = [
        "expression.h",
        "layout.h",
    ],
    deps = [
        "//framework/tensor",
        "//framework/tensor:shape",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_test(
    name = "layout_test",
    size = "small",
    srcs = ["layout_test.cc"],
    deps = [
        ":expression",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fused_call_kernel",
    srcs = ["fused_call_kernel.cc"],
    hdrs = ["fused_call_kernel.h"],
    deps = [
        ":trace",
        "//framework/execution:kernel",
        "//framework/graph",
    ],
)

cc_library(
    name = "grid",
    srcs = ["grid.cc"],
    hdrs = ["grid.h"],
    deps = [":expression"],
)

cc_library(
    name = "trace",
    srcs = ["trace.cc"],
    hdrs = ["trace.h"],
    deps = [
        ":expression",
        "//common_runtime/executor:plan",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:shape_context",
        "//framework/ops:block_copy",
        "//framework/ops:broadcast_plan",
        "//framework/ops:einsum_op",
        "//framework/ops:matmul_ops",
        "//framework/ops:op_kinds",
        "//framework/ops:transfer_ops",
    ],
)
