load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "coverage",
    srcs = ["coverage.cc"],
    hdrs = ["coverage.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:instantiate",
        "//common_runtime/graph:model_graph",
        "//common_runtime/graph:named_functions",
        "//common_runtime/legalize",
        "//framework/base:errors",
        "//framework/execution:device",
        "//framework/execution:stored_function",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "explain",
    srcs = ["explain.cc"],
    hdrs = ["explain.h"],
    visibility = [
        "//common_runtime/placement:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//common_runtime/session",
        "//common_runtime/session:planner",
        "//framework/base:errors",
        "//framework/ops:transfer_ops",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "extract",
    srcs = ["extract.cc"],
    hdrs = ["extract.h"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        "//common_runtime/formats:graph_def",
        "//common_runtime/formats:saved_model",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:named_functions",
        "//common_runtime/graph:order",
        "//common_runtime/graph:unique_names",
        "//common_runtime/legalize",
        "//common_runtime/loading:loader",
        "//common_runtime/passes:pipeline",
        "//common_runtime/session",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/ops:variable_ops",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "extract_test",
    size = "small",
    srcs = ["extract_test.cc"],
    deps = [
        ":extract",
        "//common_runtime/loading:loader",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "readiness",
    srcs = ["readiness.cc"],
    hdrs = ["readiness.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/legalize",
        "//common_runtime/passes:pipeline",
        "//common_runtime/passes:static_shapes",
        "//common_runtime/session",
        "//framework/base:errors",
        "//framework/ops:variable_ops",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)
