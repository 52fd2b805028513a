load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "binomial_kernel.cc",
        "candidate_kernels.cc",
        "choice_kernels.cc",
        "distorted_box_kernel.cc",
        "family.cc",
        "fill_kernels.cc",
        "parameters.cc",
        "parameters.h",
        "rejection_kernels.cc",
        "truncated_normal_kernels.cc",
        "variates.h",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":philox",
        ":streams",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops:broadcast_plan",
        "//framework/ops/random:seeding",
        "//framework/tensor:narrow_float",
        "//kernels/cpu:native_types",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "philox",
    hdrs = ["philox.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
)

cc_library(
    name = "streams",
    srcs = ["streams.cc"],
    hdrs = ["streams.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = [
        ":philox",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/execution:resource_table",
        "//framework/execution:variable",
        "//framework/ops/random:seeding",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "family_test",
    srcs = ["family_test.cc"],
    deps = [
        ":family",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)
