load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "center_panels",
    srcs = ["center_panels.cc"],
    hdrs = ["center_panels.h"],
    deps = [
        ":nearest",
        ":points",
        "//common_runtime/formats:scann",
        "//framework/platform:dispatch",
        "//framework/tensor",
    ],
)

cc_library(
    name = "coded_points",
    srcs = ["coded_points.cc"],
    hdrs = ["coded_points.h"],
    deps = [
        ":nearest",
        "//common_runtime/formats:scann",
        "//framework/base:errors",
        "//framework/platform:dispatch",
        "//framework/tensor",
        "//kernels/cpu/simd:lookup_loops",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":scann_index",
        "//common_runtime/formats:scann",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/tensor:variant",
        "//kernels/common:named_resource",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        ":scann_index",
        "//framework/proto:scann_cc_proto",
        "//testing:each_isa",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:message_bytes",
        "//testing:scann_parts",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "nearest",
    hdrs = ["nearest.h"],
)

cc_library(
    name = "points",
    srcs = ["points.cc"],
    hdrs = ["points.h"],
    deps = [
        ":nearest",
        "//common_runtime/formats:scann",
        "//framework/base:errors",
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "scann_index",
    srcs = ["scann_index.cc"],
    hdrs = ["scann_index.h"],
    visibility = ["//tools/fuzz:__pkg__"],
    deps = [
        ":center_panels",
        ":coded_points",
        ":nearest",
        ":points",
        "//common_runtime/formats:scann",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/memory:budget",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)
