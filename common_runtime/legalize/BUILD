load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "legalize",
    srcs = ["legalize.cc"],
    hdrs = ["legalize.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/inspection:__pkg__",
        "//common_runtime/session:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":expand_xla",
        ":loop_frames",
        ":old_tensor_arrays",
        ":parse_datasets",
        ":quantized_convolutions",
        ":ref_variables",
        ":unrestorable_variables",
        ":widen",
        "//common_runtime/gradients:differentiator",
        "//common_runtime/graph:calls",
        "//common_runtime/graph:order",
        "//common_runtime/graph:splice",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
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
    visibility = ["//common_runtime/gradients:__pkg__"],
    deps = [
        "//common_runtime/graph:calls",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//common_runtime/graph:unique_names",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "old_tensor_arrays",
    srcs = ["old_tensor_arrays.cc"],
    hdrs = ["old_tensor_arrays.h"],
    deps = [
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "old_tensor_arrays_test",
    size = "small",
    srcs = ["old_tensor_arrays_test.cc"],
    deps = [
        "//testing:expect",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "parse_datasets",
    srcs = ["parse_datasets.cc"],
    hdrs = ["parse_datasets.h"],
    deps = [
        "//common_runtime/graph:graph_to_function",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
    ],
)

cc_library(
    name = "quantized_convolutions",
    srcs = ["quantized_convolutions.cc"],
    hdrs = ["quantized_convolutions.h"],
    deps = [
        "//common_runtime/formats:xla_dimensions",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/ops/quantized:integer_convolution",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "ref_variables",
    srcs = ["ref_variables.cc"],
    hdrs = ["ref_variables.h"],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "widen",
    srcs = ["widen.cc"],
    hdrs = ["widen.h"],
    deps = [
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:resolve",
        "//framework/ops:epilogue_ops",
        "//framework/ops:precision",
    ],
)

cc_library(
    name = "unrestorable_variables",
    srcs = ["unrestorable_variables.cc"],
    hdrs = ["unrestorable_variables.h"],
    deps = [
        "//common_runtime/formats:checkpoint",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/ops:variable_ops",
        "@runnel_absl//absl/container:flat_hash_set",
    ],
)

cc_library(
    name = "expand_xla",
    srcs = ["expand_xla.cc"],
    hdrs = ["expand_xla.h"],
    deps = [
        ":xla_graph_ops",
        "//common_runtime/formats/stablehlo:bytecode",
        "//common_runtime/formats/stablehlo:import",
        "//common_runtime/graph:graph_to_function",
        "//common_runtime/graph:order",
        "//common_runtime/passes:static_shapes",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "//framework/ops/xla:builder",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "xla_body",
    srcs = ["xla_body.cc"],
    hdrs = ["xla_body.h"],
    deps = [
        "//common_runtime/graph:instantiate",
        "//common_runtime/graph:order",
        "//framework/base:errors",
        "//framework/graph:function",
        "//framework/graph:resolve",
        "//framework/ops/xla:body",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "xla_graph_ops",
    srcs = ["xla_graph_ops.cc"],
    hdrs = ["xla_graph_ops.h"],
    visibility = ["//tools/ops:__pkg__"],
    deps = [
        ":xla_body",
        "//common_runtime/formats:xla_dimensions",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/ops/xla:contraction",
        "//framework/ops/xla:elementwise",
        "//framework/ops/xla:indexing",
        "//framework/ops/xla:linalg",
        "//framework/ops/xla:reduction",
        "//framework/ops/xla:sort",
        "//framework/ops/xla:value",
        "//framework/ops/xla:windows",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_test(
    name = "xla_graph_ops_test",
    size = "small",
    srcs = ["xla_graph_ops_test.cc"],
    deps = [
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
