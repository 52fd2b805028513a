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
        "//framework:device",
        "//framework:errors",
        "//framework:stored_function",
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
        ":planner",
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
        "//common_runtime/graph:named_functions",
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
        "//common_runtime/tracing",
        "//framework:errors",
        "//framework:log",
        "@runnel_absl//absl/status:statusor",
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
        "//framework:errors",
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
        "//framework:device",
        "//framework:errors",
        "//framework:file_access",
        "//framework:function",
        "//framework:run_context",
        "//framework:stored_function",
        "//framework:variable",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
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
        "//testing:__pkg__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        ":executable",
        ":float_mode",
        ":idle_workspaces",
        ":offloader",
        ":request_record",
        ":session_options",
        ":session_state",
        ":thread_pool",
        ":workspace",
        "//common_runtime/graph:cut",
        "//common_runtime/graph:model_graph",
        "//common_runtime/tracing",
        "//framework:errors",
        "//framework:parallel",
        "//framework:variable",
        "//framework/weights:weight_bytes",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/synchronization",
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
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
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
    visibility = [
        "//api/c:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        ":session",
        "//framework:errors",
        "//framework:function",
        "//framework:resolve",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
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
    visibility = [
        "//api/serving:__subpackages__",
        "//common_runtime/executor:__pkg__",
        "//kernels/cpu/data:__pkg__",
    ],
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
    visibility = [
        "//api/engine:__pkg__",
        "//tools/command:__pkg__",
    ],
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

cc_library(
    name = "executable",
    srcs = ["executable.cc"],
    hdrs = ["executable.h"],
    deps = [
        ":planner",
        ":session_state",
        "//common_runtime/graph:cut",
        "//framework:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "idle_workspaces",
    srcs = ["idle_workspaces.cc"],
    hdrs = ["idle_workspaces.h"],
    deps = [":workspace"],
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
        "//framework:log",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "rehearsal",
    srcs = ["rehearsal.cc"],
    hdrs = ["rehearsal.h"],
    deps = [
        ":executable",
        ":float_mode",
        ":thread_pool",
        ":workspace",
        "//common_runtime/background:process_guard",
        "//framework:errors",
        "//framework:log",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "session_options",
    srcs = ["session_options.cc"],
    hdrs = ["session_options.h"],
    visibility = ["//testing:__pkg__"],
    deps = [
        ":machine",
        "//common_runtime/executor:region_compiler",
        "//framework:budget",
        "//framework:device",
        "//framework:file_access",
        "//framework:resource_table",
        "//framework:run_context",
        "//framework:variable",
    ],
)

cc_library(
    name = "session_state",
    srcs = ["session_state.cc"],
    hdrs = ["session_state.h"],
    deps = [
        ":session_options",
        ":thread_pool",
        "//common_runtime/graph:model_graph",
        "//framework:accelerator",
        "//framework:device_memory",
        "//framework:parallel",
        "//framework/weights:weight_store",
    ],
)

cc_library(
    name = "workspace",
    srcs = ["workspace.cc"],
    hdrs = ["workspace.h"],
    deps = [
        ":executable",
        "//common_runtime/executor:frame",
        "//framework:buffer_pool",
        "//framework:errors",
        "//framework:stream",
        "//framework:variant",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "offloader_test",
    size = "medium",
    srcs = ["offloader_test.cc"],
    tags = ["concurrency"],
    deps = [
        "//framework:log",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
        "//testing:expect",
        "//testing:loop_graphs",
        "//testing:test_model",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_googletest//:gtest_main",
    ],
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
