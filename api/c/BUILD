load("//tools/cc:defs.bzl", "cc_library", "cc_test")
load(":shared_library.bzl", "shared_library")

exports_files(
    ["exports.lds"],
    visibility = ["//tools/dist:__pkg__"],
)

filegroup(
    name = "header_files",
    srcs = glob([
        "runnel/*.h",
        "tensorflow/**/*.h",
    ]),
    visibility = ["//tools:__pkg__"],
)

cc_library(
    name = "c_api_fixture",
    testonly = True,
    hdrs = ["c_api_fixture.h"],
    deps = [
        ":c_api",  # keep
        ":headers",
        "//testing:expect",
        "//testing:model_files",
    ],
)

cc_test(
    name = "host_test",
    srcs = ["host_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":c_api_fixture",
        ":headers",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_test(
    name = "c_api_test",
    size = "small",
    srcs = [
        "c_extras_test.cc",
        "c_gradients_test.cc",
        "c_graph_test.cc",
        "c_model_test.cc",
        "c_partial_run_test.cc",
        "c_session_test.cc",
        "client_shapes_test.cc",
        "eager_test.cc",
    ],
    tags = ["concurrency"],
    deps = [
        ":c_api_fixture",
        ":headers",
        "//framework/base:log",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "c_buffer",
    srcs = ["c_buffer.cc"],
    hdrs = ["c_buffer.h"],
    deps = [
        ":c_status",
        ":headers",
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_graph",
    srcs = ["c_graph.cc"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_status",
        ":c_tensor",
        ":client_graph",
        "//api/engine:settings",
        "//common_runtime/formats:client_messages",
        "//common_runtime/formats:fragments",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/session",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_session",
    srcs = ["c_session.cc"],
    hdrs = ["c_session.h"],
    deps = [
        ":c_buffer",
        ":c_devices",
        ":c_options",
        ":c_status",
        ":c_tensor",
        ":client_graph",
        ":headers",
        ":metadata_tracer",
        "//common_runtime/formats:client_options",
        "//common_runtime/formats:run_metadata",
        "//common_runtime/loading:loader",
        "//common_runtime/session",
        "//common_runtime/session:partial_run",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_status",
    srcs = ["c_status.cc"],
    hdrs = ["c_status.h"],
    deps = [
        ":headers",
        "//api/engine:guard",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_string",
    srcs = ["c_string.cc"],
    deps = [":headers"],
    alwayslink = True,
)

cc_library(
    name = "c_tensor",
    srcs = ["c_tensor.cc"],
    hdrs = ["c_tensor.h"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":headers",
        "//common_runtime/formats:tensor_proto",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "client_shapes",
    srcs = ["client_shapes.cc"],
    hdrs = ["client_shapes.h"],
    deps = [
        ":rank_search",
        ":shape_hints",
        "//api/engine:settings",
        "//common_runtime/formats:client_messages",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:direct_calls",
        "//common_runtime/graph:expand_loops",
        "//common_runtime/graph:model_graph",
        "//common_runtime/graph:order",
        "//common_runtime/passes:static_shapes",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "headers",
    hdrs = [":header_files"],
    strip_include_prefix = ".",
    visibility = ["//visibility:public"],
)

cc_library(
    name = "c_api",
    visibility = [
        "//api/cc:__pkg__",
        "//examples:__pkg__",
        "//tools/dist:__pkg__",
    ],
    deps = [
        ":c_buffer",
        ":c_checkpoint",
        ":c_custom_op",
        ":c_deprecated_session",
        ":c_devices",
        ":c_experimental",
        ":c_function",
        ":c_gradients",
        ":c_graph",
        ":c_import",
        ":c_log",
        ":c_model",
        ":c_mutation",
        ":c_op_list",
        ":c_operation",
        ":c_operation_attrs",
        ":c_operation_builder",
        ":c_options",
        ":c_partial_run",
        ":c_session",
        ":c_status",
        ":c_string",
        ":c_tensor",
        ":c_trace",
        ":c_unimplemented",
        ":c_while",
        ":eager_cancellation",
        ":eager_context",
        ":eager_custom_device",
        ":eager_handle",
        ":eager_monitoring",
        ":eager_op",
        ":eager_shapes",
    ],
)

shared_library(
    name = "libtensorflow",
    visibility = ["//visibility:public"],
    deps = [":c_api"],
)

cc_library(
    name = "attr_builder",
    srcs = ["attr_builder.cc"],
    hdrs = ["attr_builder.h"],
    deps = [
        ":c_status",
        ":headers",
        "//api/engine:guard",
        "//framework/base:errors",
        "//framework/graph:attr",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_attr_value",
    srcs = ["c_attr_value.cc"],
    hdrs = ["c_attr_value.h"],
    deps = [
        ":c_tensor",
        ":headers",
        "//common_runtime/formats:tensor_proto",
        "//framework/base:errors",
        "//framework/graph:attr",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_devices",
    srcs = ["c_devices.cc"],
    hdrs = ["c_devices.h"],
    deps = [
        ":c_status",
        ":headers",
        "//common_runtime/session",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_function",
    srcs = ["c_function.cc"],
    hdrs = ["c_function.h"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_status",
        ":client_graph",
        ":headers",
        "//common_runtime/formats:fragments",
        "//common_runtime/graph:expand_loops",
        "//common_runtime/graph:graph_to_function",
        "//framework/base:errors",
        "//framework/graph:function",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_import",
    srcs = ["c_import.cc"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":client_graph",
        ":headers",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_log",
    srcs = ["c_log.cc"],
    deps = [
        ":c_status",
        ":headers",
        "//framework/base:log",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_trace",
    srcs = ["c_trace.cc"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":headers",
        "//api/json:write_trace",
        "//common_runtime/tracing",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_model",
    srcs = ["c_model.cc"],
    deps = [
        ":c_options",
        ":c_status",
        ":c_tensor",
        ":headers",
        "//api/engine:check_signatures",
        "//api/engine:model",
        "//framework/base:errors",
        "//framework/execution:resource_table",
        "@runnel_absl//absl/container:inlined_vector",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_op_list",
    srcs = ["c_op_list.cc"],
    deps = [
        ":attr_builder",
        ":c_attr_value",
        ":c_buffer",
        ":c_status",
        ":client_graph",
        ":headers",
        "//api/engine:custom_ops",
        "//common_runtime/formats:api_defs",
        "//common_runtime/formats:fragments",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_operation",
    srcs = ["c_operation.cc"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_status",
        ":client_graph",
        "//common_runtime/formats:fragments",
        "//common_runtime/formats:tensor_proto",
        "//framework/base:errors",
        "//framework/graph:resolve",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_operation_attrs",
    srcs = ["c_operation_attrs.cc"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_status",
        ":c_tensor",
        ":client_graph",
        "//common_runtime/formats:fragments",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_operation_builder",
    srcs = ["c_operation_builder.cc"],
    deps = [
        ":attr_builder",
        ":c_attr_value",
        ":c_status",
        ":client_graph",
        "//common_runtime/formats:fragments",
        "//framework/base:errors",
        "//framework/graph:infer_attrs",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_options",
    srcs = ["c_options.cc"],
    hdrs = ["c_options.h"],
    deps = [
        ":c_status",
        ":headers",
        "//api/engine:settings",
        "//common_runtime/formats:client_options",
        "//common_runtime/threads:thread_pool",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_unimplemented",
    srcs = ["c_unimplemented.cc"],
    deps = [
        ":c_status",
        ":headers",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_while",
    srcs = ["c_while.cc"],
    deps = [
        ":c_function",
        ":c_status",
        ":client_graph",
        "//common_runtime/graph:expand_loops",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "client_graph",
    srcs = ["client_graph.cc"],
    hdrs = ["client_graph.h"],
    deps = [
        ":client_shapes",
        ":headers",
        "//api/engine:custom_ops",
        "//common_runtime/graph:import_options",
        "//common_runtime/graph:model_graph",
        "//common_runtime/passes:static_shapes",
        "//framework/base:errors",
        "//framework/graph:resolve",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_context",
    srcs = ["eager_context.cc"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_devices",
        ":c_function",
        ":c_options",
        ":c_status",
        ":eager_types",
        ":headers",
        "//api/engine:custom_ops",
        "//api/engine:settings",
        "//common_runtime/formats:fragments",
        "//common_runtime/formats:graph_def",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_handle",
    srcs = ["eager_handle.cc"],
    deps = [
        ":c_devices",
        ":c_status",
        ":eager_custom_device",
        ":eager_types",
        ":headers",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_op",
    srcs = ["eager_op.cc"],
    deps = [
        ":c_attr_value",
        ":c_buffer",
        ":c_devices",
        ":c_status",
        ":eager_custom_device",
        ":eager_types",
        ":headers",
        ":metadata_tracer",
        "//common_runtime/formats:fragments",
        "//framework/base:errors",
        "//framework/base:log",
        "//framework/graph:infer_attrs",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_types",
    hdrs = ["eager_types.h"],
    deps = [
        ":attr_builder",
        ":c_tensor",
        ":headers",
        "//common_runtime/formats:run_metadata",
        "//common_runtime/session:eager_context",
        "//framework/graph:infer_attrs",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "c_custom_op",
    srcs = ["c_custom_op.cc"],
    deps = [
        ":c_status",
        ":c_tensor",
        ":headers",
        "//api/engine:custom_ops",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "metadata_tracer",
    srcs = ["metadata_tracer.cc"],
    hdrs = ["metadata_tracer.h"],
    deps = [
        ":c_devices",
        "//common_runtime/executor:tracer",
        "//common_runtime/formats:run_metadata",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "c_experimental",
    srcs = ["c_experimental.cc"],
    deps = [
        ":c_function",
        ":c_status",
        ":client_graph",
        ":headers",
        "//common_runtime/formats:client_options",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_checkpoint",
    srcs = ["c_checkpoint.cc"],
    deps = [
        ":c_status",
        ":c_tensor",
        ":headers",
        "//common_runtime/formats:checkpoint",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_deprecated_session",
    srcs = ["c_deprecated_session.cc"],
    deps = [
        ":c_status",
        ":client_graph",
        ":headers",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "rank_search",
    srcs = ["rank_search.cc"],
    hdrs = ["rank_search.h"],
    deps = [
        "//common_runtime/executor:plan",
        "//common_runtime/passes:static_shapes",
        "//framework/graph",
        "//framework/tensor:shape",
    ],
)

cc_test(
    name = "exports_test",
    size = "small",
    srcs = ["exports_test.cc"],
    data = [
        "tensorflow_functions.txt",
        ":libtensorflow",
    ],
    linkopts = ["-ldl"],
    deps = ["@runnel_googletest//:gtest_main"],
)

cc_library(
    name = "c_gradients",
    srcs = ["c_gradients.cc"],
    deps = [
        ":c_status",
        ":client_graph",
        ":headers",
        "//common_runtime/gradients:differentiator",
        "//common_runtime/graph:order",
        "//common_runtime/graph:unique_names",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_mutation",
    srcs = ["c_mutation.cc"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":client_graph",
        ":headers",
        "//common_runtime/formats:fragments",
        "//framework/base:errors",
    ],
    alwayslink = True,
)

cc_library(
    name = "c_partial_run",
    srcs = ["c_partial_run.cc"],
    deps = [
        ":c_session",
        ":c_status",
        ":c_tensor",
        ":headers",
        "//common_runtime/session:partial_run",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_cancellation",
    srcs = ["eager_cancellation.cc"],
    deps = [
        ":c_status",
        ":eager_types",
        ":headers",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_custom_device",
    srcs = ["eager_custom_device.cc"],
    hdrs = ["eager_custom_device.h"],
    deps = [
        ":c_devices",
        ":c_status",
        ":eager_types",
        ":headers",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_monitoring",
    srcs = ["eager_monitoring.cc"],
    deps = [
        ":c_buffer",
        ":c_status",
        ":headers",
        "//common_runtime/formats:client_messages",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/synchronization",
    ],
    alwayslink = True,
)

cc_library(
    name = "eager_shapes",
    srcs = ["eager_shapes.cc"],
    deps = [
        ":c_attr_value",
        ":c_status",
        ":client_graph",
        ":eager_types",
        ":headers",
        "//framework/base:errors",
        "//framework/graph:resolve",
        "@runnel_absl//absl/strings",
    ],
    alwayslink = True,
)

cc_library(
    name = "shape_hints",
    srcs = ["shape_hints.cc"],
    hdrs = ["shape_hints.h"],
    deps = [
        "//common_runtime/passes:static_shapes",
        "//framework/graph",
        "//framework/graph:shape_context",
        "//framework/ops:shape_pattern",
        "//framework/tensor:shape",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/strings",
    ],
)
