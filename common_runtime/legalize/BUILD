load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "legalize",
    srcs = ["legalize.cc"],
    hdrs = ["legalize.h"],
    visibility = [
        "//common_runtime:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":loop_frames",
        ":ref_variables",
        ":unrestorable_variables",
        ":widen",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/graph:splice",
        "//framework:errors",
        "//framework:function",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:resolve",
        "//framework/ops:variable_ops",
        "//framework/ops/random:seeding",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "legalize_test",
    size = "small",
    srcs = ["legalize_test.cc"],
    deps = [
        ":legalize",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "loop_frames",
    srcs = ["loop_frames.cc"],
    hdrs = ["loop_frames.h"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//common_runtime/graph:unique_names",
        "//framework:errors",
        "//framework:function",
        "//framework:graph",
        "//framework:graph_builder",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "ref_variables",
    srcs = ["ref_variables.cc"],
    hdrs = ["ref_variables.h"],
    deps = [
        "//framework:errors",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:resolve",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "widen",
    srcs = ["widen.cc"],
    hdrs = ["widen.h"],
    deps = [
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:resolve",
    ],
)

cc_library(
    name = "unrestorable_variables",
    srcs = ["unrestorable_variables.cc"],
    hdrs = ["unrestorable_variables.h"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/graph:order",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)
