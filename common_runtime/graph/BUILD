load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "calls",
    srcs = ["calls.cc"],
    hdrs = ["calls.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":instantiate",
        ":named_functions",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "cut",
    srcs = ["cut.cc"],
    hdrs = ["cut.h"],
    visibility = ["//common_runtime:__subpackages__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "direct_calls",
    hdrs = ["direct_calls.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/gradients:__pkg__",
    ],
    deps = [
        ":calls",
        "//framework/graph:function",
    ],
)

cc_library(
    name = "expand_loops",
    srcs = ["expand_loops.cc"],
    hdrs = ["expand_loops.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":calls",
        ":graph_to_function",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph_to_function",
    srcs = ["graph_to_function.cc"],
    hdrs = ["graph_to_function.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":unique_names",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:resolve",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "graph_to_function_test",
    size = "small",
    srcs = ["graph_to_function_test.cc"],
    deps = [
        ":graph_to_function",
        ":instantiate",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:random_graph",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "instantiate",
    srcs = ["instantiate.cc"],
    hdrs = ["instantiate.h"],
    visibility = ["//common_runtime:__subpackages__"],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:resolve",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "instantiate_test",
    size = "small",
    srcs = ["instantiate_test.cc"],
    deps = [
        ":instantiate",
        ":order",
        "//framework/ops:standard_ops",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "model_graph",
    srcs = ["model_graph.cc"],
    hdrs = ["model_graph.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        "//common_runtime/formats:graph_def",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:resolve",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "named_functions",
    srcs = ["named_functions.cc"],
    hdrs = ["named_functions.h"],
    visibility = [
        "//common_runtime/executor:__pkg__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/session:__pkg__",
    ],
    deps = [
        "//framework/graph",
        "//framework/graph:function",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "order",
    srcs = ["order.cc"],
    hdrs = ["order.h"],
    visibility = [
        "//api:__subpackages__",
        "//common_runtime:__subpackages__",
        "//kernels/contraction:__pkg__",
        "//testing:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "splice",
    srcs = ["splice.cc"],
    hdrs = ["splice.h"],
    visibility = ["//common_runtime:__subpackages__"],
    deps = [
        ":calls",
        ":order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "unique_names",
    srcs = ["unique_names.cc"],
    hdrs = ["unique_names.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
    ],
    deps = [
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "import_options",
    srcs = ["import_options.cc"],
    hdrs = ["import_options.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":model_graph",
        "//framework/base:errors",
        "//framework/graph:resolve",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "steering_reads",
    srcs = ["steering_reads.cc"],
    hdrs = ["steering_reads.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//compiler/lowering:__pkg__",
    ],
    deps = [
        ":calls",
        "//framework/graph",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "steering_reads_test",
    size = "small",
    srcs = ["steering_reads_test.cc"],
    deps = [
        ":calls",
        ":steering_reads",
        "//framework/ops:standard_ops",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)
