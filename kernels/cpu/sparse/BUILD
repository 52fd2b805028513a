load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "boxed_tensor",
    hdrs = ["boxed_tensor.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = ["//framework:variant"],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":cross_kernels",
        ":dense_kernels",
        ":layout_kernels",
        ":merge_kernels",
        ":reduction_kernels",
        ":serialization_kernels",
        ":set_kernels",
        ":slice_kernels",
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
        "//framework:errors",
        "//framework:kernel",
        "//framework:tensor",
        "//kernels/cpu/grouping:rows",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "cross_kernels",
    srcs = ["cross_kernels.cc"],
    hdrs = ["cross_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/sparse:cross_ops",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/ragged:splits",
        "//kernels/cpu/strings:hashes",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "dense_kernels",
    srcs = ["dense_kernels.cc"],
    hdrs = ["dense_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu:native_types",
        "//kernels/cpu/grouping:row_folds",
        "//kernels/cpu/grouping:rows",
    ],
)

cc_library(
    name = "layout_kernels",
    srcs = ["layout_kernels.cc"],
    hdrs = ["layout_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu/grouping:row_folds",
        "//kernels/cpu/grouping:rows",
    ],
)

cc_library(
    name = "merge_kernels",
    srcs = ["merge_kernels.cc"],
    hdrs = ["merge_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:broadcasting",
        "//kernels/cpu:native_types",
        "//kernels/cpu/grouping:row_folds",
        "//kernels/cpu/grouping:rows",
    ],
)

cc_library(
    name = "reduction_kernels",
    srcs = ["reduction_kernels.cc"],
    hdrs = ["reduction_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/sparse:arithmetic_ops",
        "//kernels/cpu/grouping:row_folds",
        "//kernels/cpu/grouping:rows",
        "//kernels/cpu/simd:reduce_loops",
    ],
)

cc_library(
    name = "set_kernels",
    srcs = ["set_kernels.cc"],
    hdrs = ["set_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu/grouping:distinct",
        "//kernels/cpu/grouping:rows",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "slice_kernels",
    srcs = ["slice_kernels.cc"],
    hdrs = ["slice_kernels.h"],
    deps = [
        ":coordinates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:shape_context",
        "//kernels/cpu/grouping:rows",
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

cc_library(
    name = "serialization_kernels",
    srcs = ["serialization_kernels.cc"],
    hdrs = ["serialization_kernels.h"],
    deps = [
        ":boxed_tensor",
        ":coordinates",
        "//common_runtime/formats:tensor_proto",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:variant",
        "//framework/ops/sparse:operand",
        "//kernels/cpu/grouping:rows",
    ],
)
