load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "attr",
    srcs = ["attr.cc"],
    hdrs = ["attr.h"],
    implementation_deps = ["//framework/weights:weight"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//framework/execution:__pkg__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu/data:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "//framework/tensor:tensor_text",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "function",
    srcs = ["function.cc"],
    hdrs = ["function.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        ":op_def",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//framework/execution:__pkg__",
        "//framework/ops/xla:__pkg__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        ":op_def",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "graph_builder",
    srcs = ["graph_builder.cc"],
    hdrs = ["graph_builder.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler/jit:__pkg__",
        "//framework/ops:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":graph",
        ":infer_attrs",
        ":op_def",
        ":resolve",
        "//framework/tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "infer_attrs",
    srcs = ["infer_attrs.cc"],
    hdrs = ["infer_attrs.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [":op_def"],
)

cc_library(
    name = "op_def",
    srcs = ["op_def.cc"],
    hdrs = ["op_def.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/gpu:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attr",
        "//framework/tensor:data_type",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "resolve",
    srcs = ["resolve.cc"],
    hdrs = ["resolve.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//kernels/cpu/data:__pkg__",
        "//kernels/gpu:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":graph",
        ":op_def",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "resolve_test",
    size = "small",
    srcs = ["resolve_test.cc"],
    deps = [
        ":function",
        ":graph_builder",
        ":resolve",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "shape_context",
    srcs = ["shape_context.cc"],
    hdrs = ["shape_context.h"],
    visibility = [
        "//api/c:__pkg__",
        "//common_runtime:__subpackages__",
        "//compiler:__subpackages__",
        "//framework/ops:__subpackages__",
        "//kernels/cpu:__subpackages__",
        "//kernels/fusion:__pkg__",
    ],
    deps = [
        ":attr",
        "//framework/base:errors",
        "//framework/tensor",
        "//framework/tensor:shape",
        "@runnel_absl//absl/status:statusor",
    ],
)
