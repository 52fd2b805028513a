load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":logging_kernels",
        ":permutation_kernels",
    ],
)

cc_library(
    name = "logging_kernels",
    srcs = ["logging_kernels.cc"],
    hdrs = ["logging_kernels.h"],
    deps = [
        "//common_runtime/formats:file",
        "//framework:errors",
        "//framework:file_access",
        "//framework:kernel_registry",
        "//framework:log",
        "//framework:tensor_text",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "permutation_kernels",
    srcs = ["permutation_kernels.cc"],
    hdrs = ["permutation_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:shape_context",
        "//framework/ops:block_copy",
        "//framework/ops/array:layered_copy",
        "//kernels/cpu:block_copier",
    ],
)

cc_test(
    name = "array_test",
    size = "small",
    srcs = ["array_test.cc"],
    deps = [
        "//framework:log",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
