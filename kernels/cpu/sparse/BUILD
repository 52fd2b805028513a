load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "boxed_tensor",
    hdrs = ["boxed_tensor.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = ["//framework/tensor:variant"],
)

cc_library(
    name = "family",
    srcs = [
        "cross_kernels.cc",
        "dense_kernels.cc",
        "family.cc",
        "layout_kernels.cc",
        "merge_kernels.cc",
        "reduction_kernels.cc",
        "serialization_kernels.cc",
        "set_kernels.cc",
        "slice_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":boxed_tensor",
        ":coordinates",
        "//common_runtime/formats:tensor_proto",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph:shape_context",
        "//framework/ops/sparse:arithmetic_ops",
        "//framework/ops/sparse:cross_ops",
        "//framework/ops/sparse:operand",
        "//framework/tensor:variant",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu:native_types",
        "//kernels/cpu/grouping:distinct",
        "//kernels/cpu/grouping:row_folds",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "//kernels/cpu/simd:reduce_loops",
        "//kernels/cpu/strings:hashes",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "coordinates",
    srcs = ["coordinates.cc"],
    hdrs = ["coordinates.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/ragged:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/tensor",
        "//kernels/cpu/grouping:rows",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
