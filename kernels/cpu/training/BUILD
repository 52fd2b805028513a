load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":checkpoint_kernels",
        ":optimizer_kernels",
        ":scatter_kernels",
    ],
)

cc_library(
    name = "checkpoint_kernels",
    srcs = ["checkpoint_kernels.cc"],
    hdrs = ["checkpoint_kernels.h"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:file",
        "//framework:errors",
        "//framework:file_access",
        "//framework:kernel_registry",
        "//framework/ops:variable_ops",
    ],
)

cc_library(
    name = "optimizer_kernels",
    srcs = ["optimizer_kernels.cc"],
    hdrs = ["optimizer_kernels.h"],
    deps = [
        ":optimizer_loops",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:narrow_float",
        "//framework:variable",
        "@runnel_absl//absl/container:inlined_vector",
    ],
)

cc_library(
    name = "optimizer_loops",
    srcs = ["optimizer_loops.cc"],
    hdrs = ["optimizer_loops.h"],
    deps = [
        "//framework:data_type",
        "//framework/ops/training:optimizer",
        "//framework/ops/training:update_formulas",
    ],
)

cc_library(
    name = "scatter_kernels",
    srcs = ["scatter_kernels.cc"],
    hdrs = ["scatter_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:variable",
        "//framework:variant",
        "//framework/ops:variable_ops",
        "//kernels/cpu:update_loops",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "training_test",
    size = "small",
    srcs = ["training_test.cc"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:file",
        "//testing:expect",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
