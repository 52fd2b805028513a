load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "common_kernels",
    srcs = [
        "control_flow_kernels.cc",
        "list_read_kernels.cc",
        "list_write_kernels.cc",
        "optional_kernels.cc",
        "tensor_array_kernels.cc",
        "transfer_kernels.cc",
        "value_kernels.cc",
        "variable_kernels.cc",
    ],
    hdrs = ["common_kernels.h"],
    visibility = [
        "//kernels/cpu:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        ":elements",
        ":list_access",
        ":tensor_array",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/execution:resource_table",
        "//framework/execution:stream",
        "//framework/execution:variable",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:shape_pattern",
        "//framework/ops:transfer_ops",
        "//framework/ops:value_ops",
        "//framework/ops:variable_ops",
        "//framework/tensor:branching",
        "//framework/tensor:variant",
        "//framework/weights:device_form",
        "//framework/weights:weight",
        "//framework/weights:weight_store",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "control_flow_kernels_test",
    size = "small",
    srcs = ["control_flow_kernels_test.cc"],
    deps = [
        ":common_kernels",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "elements",
    srcs = ["elements.cc"],
    hdrs = ["elements.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels/cpu:__subpackages__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:stream",
        "//framework/memory:budget",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "list_access",
    srcs = ["list_access.cc"],
    hdrs = ["list_access.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        ":elements",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/tensor:variant",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "list_kernels_test",
    size = "small",
    srcs = ["list_kernels_test.cc"],
    deps = [
        ":elements",
        "//framework/execution:kernel",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "named_resource",
    srcs = ["named_resource.cc"],
    hdrs = ["named_resource.h"],
    visibility = [
        "//kernels/cpu/data:__pkg__",
        "//kernels/cpu/forests:__pkg__",
        "//kernels/cpu/lookup:__pkg__",
        "//kernels/cpu/retrieval:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:resource_table",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "tensor_array",
    srcs = ["tensor_array.cc"],
    hdrs = ["tensor_array.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        ":elements",
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "output_views",
    hdrs = ["output_views.h"],
    visibility = [
        "//kernels/cpu:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        "//framework/execution:kernel",
        "//framework/ops:block_copy",
    ],
)
