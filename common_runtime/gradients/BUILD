load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "differentiator",
    srcs = [
        "calls.cc",
        "differentiator.cc",
        "loops.cc",
    ],
    hdrs = ["differentiator.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":repeatable",
        "//common_runtime/formats:graph_def",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:direct_calls",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:instantiate",
        "//common_runtime/graph:order",
        "//common_runtime/legalize:loop_frames",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
        "//framework/ops:shape_pattern",
        "//framework/ops/gradients:gradient_builder",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "gradients_test",
    size = "small",
    srcs = ["gradients_test.cc"],
    deps = [
        "//testing:expect",
        "//testing:gradient_check",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "repeatable",
    srcs = ["repeatable.cc"],
    hdrs = ["repeatable.h"],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status",
    ],
)
