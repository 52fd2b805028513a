load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "family.cc",
        "logging_kernels.cc",
        "permutation_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        "//common_runtime/formats:file",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/base:log",
        "//framework/execution:kernel_registry",
        "//framework/graph:shape_context",
        "//framework/ops:block_copy",
        "//framework/ops/array:layered_copy",
        "//framework/tensor:tensor_text",
        "//kernels/cpu:block_copier",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "array_test",
    size = "small",
    srcs = ["array_test.cc"],
    deps = [
        "//framework/base:log",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
