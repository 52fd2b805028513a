load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "eager_context",
    srcs = ["eager_context.cc"],
    hdrs = ["eager_context.h"],
    visibility = [
        "//api/c:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        ":session",
        "//framework/base:errors",
        "//framework/graph:function",
        "//framework/graph:resolve",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "executable",
    srcs = ["executable.cc"],
    hdrs = ["executable.h"],
    deps = [
        ":planner",
        ":session_state",
        "//common_runtime/graph:cut",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "idle_workspaces",
    srcs = ["idle_workspaces.cc"],
    hdrs = ["idle_workspaces.h"],
    deps = [":workspace"],
)

cc_test(
    name = "idle_workspaces_test",
    size = "small",
    srcs = ["idle_workspaces_test.cc"],
    deps = [
        ":executable",
        ":idle_workspaces",
        ":session_state",
        ":workspace",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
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
    name = "offloader",
    srcs = ["offloader.cc"],
    hdrs = ["offloader.h"],
    deps = [
        ":executable",
        ":rehearsal",
        ":workspace",
        "//common_runtime/background",
        "//common_runtime/placement:device_choice",
        "//common_runtime/placement:repeatability",
        "//framework/base:log",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "offloader_test",
    size = "medium",
    srcs = ["offloader_test.cc"],
    tags = ["concurrency"],
    deps = [
        "//framework/base:log",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
        "//testing:expect",
        "//testing:loop_graphs",
        "//testing:test_model",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "partial_run",
    srcs = ["partial_run.cc"],
    hdrs = ["partial_run.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":session",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:cut",
        "//framework/base:errors",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "planner",
    srcs = [
        "planned_function.cc",
        "planned_function.h",
        "planner.cc",
    ],
    hdrs = ["planner.h"],
    visibility = ["//common_runtime/inspection:__pkg__"],
    deps = [
        "//common_runtime/executor:frame",
        "//common_runtime/executor:plan",
        "//common_runtime/executor:plan_builder",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:instantiate",
        "//common_runtime/graph:named_functions",
        "//common_runtime/legalize",
        "//common_runtime/passes:pipeline",
        "//common_runtime/passes:share_constants",
        "//common_runtime/placement:place",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/execution:device",
        "//framework/execution:run_context",
        "//framework/execution:stored_function",
        "//framework/execution:variable",
        "//framework/graph:function",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "rehearsal",
    srcs = ["rehearsal.cc"],
    hdrs = ["rehearsal.h"],
    deps = [
        ":executable",
        ":workspace",
        "//common_runtime/background:process_guard",
        "//common_runtime/threads:thread_pool",
        "//framework/base:errors",
        "//framework/base:log",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "request_record",
    srcs = ["request_record.cc"],
    hdrs = ["request_record.h"],
    deps = [
        "//common_runtime/graph:cut",
        "//common_runtime/graph:model_graph",
        "//framework/weights:code_cache",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "session",
    srcs = ["session.cc"],
    hdrs = ["session.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/loading:__pkg__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":executable",
        ":idle_workspaces",
        ":offloader",
        ":request_record",
        ":session_options",
        ":session_state",
        ":workspace",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:model_graph",
        "//common_runtime/threads:thread_pool",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:variable",
        "//framework/platform:float_mode",
        "//framework/weights:weight_bytes",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "session_options",
    srcs = ["session_options.cc"],
    hdrs = ["session_options.h"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//common_runtime/executor:region_compiler",
        "//common_runtime/threads:machine",
        "//framework/base:file_access",
        "//framework/execution:device",
        "//framework/execution:resource_table",
        "//framework/execution:run_context",
        "//framework/execution:variable",
        "//framework/memory:budget",
    ],
)

cc_library(
    name = "session_state",
    srcs = ["session_state.cc"],
    hdrs = ["session_state.h"],
    deps = [
        ":session_options",
        "//common_runtime/graph:model_graph",
        "//common_runtime/threads:thread_pool",
        "//framework/base:parallel",
        "//framework/execution:accelerator",
        "//framework/memory:device_memory",
        "//framework/weights:weight_store",
    ],
)

cc_test(
    name = "session_test",
    size = "small",
    srcs = ["session_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":session",
        "//common_runtime/executor:tracer",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "workspace",
    srcs = ["workspace.cc"],
    hdrs = ["workspace.h"],
    deps = [
        ":executable",
        "//common_runtime/executor:frame",
        "//framework/base:errors",
        "//framework/execution:buffer_pool",
        "//framework/execution:stream",
        "//framework/tensor:variant",
        "@runnel_absl//absl/status",
    ],
)
