load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "coverage",
    srcs = ["coverage.cc"],
    hdrs = ["coverage.h"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:model_graph",
        "//common_runtime/legalize",
        "//framework:device",
        "//framework:errors",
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
        ":program",
        ":session",
        "//framework:errors",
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
        ":float_mode",
        ":loader",
        ":session",
        "//common_runtime/formats:graph_def",
        "//common_runtime/formats:saved_model",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//common_runtime/graph:unique_names",
        "//common_runtime/legalize",
        "//common_runtime/passes:pipeline",
        "//framework:errors",
        "//framework:graph_builder",
        "//framework/ops:variable_ops",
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
        ":loader",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:model_files",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "float_mode",
    hdrs = ["float_mode.h"],
    visibility = [
        "//api:__subpackages__",
        "//compiler:__subpackages__",
        "//tools/command:__pkg__",
    ],
)

cc_library(
    name = "loader",
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/formats:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":restore_variables",
        ":session",
        "//common_runtime/formats:saved_model",
        "//common_runtime/graph:model_graph",
        "//framework:errors",
        "//framework:log",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "profile",
    srcs = ["profile.cc"],
    hdrs = ["profile.h"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        "//common_runtime/executor:tracer",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    deps = [
        "//common_runtime/executor:plan",
        "//common_runtime/executor:plan_builder",
        "//common_runtime/graph:calls",
        "//common_runtime/legalize",
        "//common_runtime/passes:pipeline",
        "//common_runtime/placement:place",
        "//framework:device",
        "//framework:errors",
        "//framework:function",
        "//framework:run_context",
        "//framework:variable",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    visibility = [
        "//api:__subpackages__",
        "//testing:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":float_mode",
        ":machine",
        ":program",
        ":thread_pool",
        "//common_runtime/executor:frame",
        "//common_runtime/executor:region_compiler",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:model_graph",
        "//framework:accelerator",
        "//framework:budget",
        "//framework:device",
        "//framework:errors",
        "//framework:file_access",
        "//framework:parallel",
        "//framework:resident_weights",
        "//framework:resource_table",
        "//framework:run_context",
        "//framework:stream",
        "//framework:variable",
        "//framework:variant",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "session_test",
    size = "small",
    srcs = ["session_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":profile",
        ":session",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "thread_pool",
    srcs = ["thread_pool.cc"],
    hdrs = ["thread_pool.h"],
    visibility = [
        "//api:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":float_mode",
        ":machine",
        "//framework:budget",
        "//framework:parallel",
    ],
)

cc_test(
    name = "thread_pool_test",
    size = "small",
    srcs = ["thread_pool_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":thread_pool",
        "//framework:budget",
        "@runnel_googletest//:gtest",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "eager_context",
    srcs = ["eager_context.cc"],
    hdrs = ["eager_context.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":session",
        "//framework:errors",
        "//framework:function",
        "//framework:resolve",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "limits_test",
    srcs = ["limits_test.cc"],
    deps = [
        ":session",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    visibility = ["//common_runtime/executor:__pkg__"],
    deps = ["@runnel_absl//absl/strings"],
)

cc_test(
    name = "machine_test",
    srcs = ["machine_test.cc"],
    deps = [
        ":machine",
        "//testing:model_files",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "restore_variables",
    srcs = ["restore_variables.cc"],
    hdrs = ["restore_variables.h"],
    deps = [
        ":session",
        "//common_runtime/formats:checkpoint",
        "//common_runtime/formats:saved_model",
        "//framework:errors",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "readiness",
    srcs = ["readiness.cc"],
    hdrs = ["readiness.h"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        ":float_mode",
        ":session",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/legalize",
        "//common_runtime/passes:pipeline",
        "//common_runtime/passes:static_shapes",
        "//framework:errors",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)
