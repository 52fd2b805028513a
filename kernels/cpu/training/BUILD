load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "checkpoint_kernels.cc",
        "family.cc",
        "optimizer_kernels.cc",
        "optimizer_loops.cc",
        "optimizer_loops.h",
        "scatter_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/execution:kernel_registry",
        "//framework/execution:variable",
        "//framework/graph",
        "//framework/ops:variable_ops",
        "//framework/ops/training:optimizer",
        "//framework/ops/training:update_formulas",
        "//framework/tensor:data_type",
        "//framework/tensor:narrow_float",
        "//framework/tensor:variant",
        "//kernels/cpu:update_loops",
        "@runnel_absl//absl/container:inlined_vector",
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
