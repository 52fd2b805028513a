load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":binomial_kernel",
        ":candidate_kernels",
        ":choice_kernels",
        ":distorted_box_kernel",
        ":fill_kernels",
        ":rejection_kernels",
        ":streams",
        ":truncated_normal_kernels",
    ],
)

cc_library(
    name = "philox",
    hdrs = ["philox.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
)

cc_library(
    name = "choice_kernels",
    srcs = ["choice_kernels.cc"],
    hdrs = ["choice_kernels.h"],
    deps = [
        ":streams",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "distorted_box_kernel",
    srcs = ["distorted_box_kernel.cc"],
    hdrs = ["distorted_box_kernel.h"],
    deps = [
        ":streams",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "fill_kernels",
    srcs = ["fill_kernels.cc"],
    hdrs = ["fill_kernels.h"],
    deps = [
        ":streams",
        ":variates",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:narrow_float",
        "//framework/ops/random:seeding",
    ],
)

cc_library(
    name = "rejection_kernels",
    srcs = ["rejection_kernels.cc"],
    hdrs = ["rejection_kernels.h"],
    deps = [
        ":parameters",
        ":streams",
        ":variates",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "streams",
    srcs = ["streams.cc"],
    hdrs = ["streams.h"],
    visibility = ["//kernels/cpu/data:__pkg__"],
    deps = [
        ":philox",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:resource_table",
        "//framework:variable",
        "//framework/ops/random:seeding",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "variates",
    hdrs = ["variates.h"],
    deps = [":philox"],
)

cc_library(
    name = "binomial_kernel",
    srcs = ["binomial_kernel.cc"],
    hdrs = ["binomial_kernel.h"],
    deps = [
        ":parameters",
        ":streams",
        ":variates",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "candidate_kernels",
    srcs = ["candidate_kernels.cc"],
    hdrs = ["candidate_kernels.h"],
    deps = [
        ":streams",
        "//framework:errors",
        "//framework:kernel_registry",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "parameters",
    srcs = ["parameters.cc"],
    hdrs = ["parameters.h"],
    deps = [
        "//framework:kernel",
        "//framework:narrow_float",
        "//framework/ops:broadcast_plan",
        "//kernels/cpu:native_types",
    ],
)

cc_library(
    name = "truncated_normal_kernels",
    srcs = ["truncated_normal_kernels.cc"],
    hdrs = ["truncated_normal_kernels.h"],
    deps = [
        ":parameters",
        ":streams",
        ":variates",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:native_types",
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
