load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "branching",
    srcs = ["branching.cc"],
    hdrs = ["branching.h"],
    visibility = [
        "//common_runtime/passes:__pkg__",
        "//kernels/common:__pkg__",
    ],
    deps = [
        ":tensor",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "buffer",
    srcs = ["buffer.cc"],
    hdrs = ["buffer.h"],
    visibility = ["//framework/execution:__pkg__"],
    deps = [
        ":data_type",
        "//framework/memory:allocator",
        "//framework/memory:budget",
    ],
)

cc_library(
    name = "data_type",
    srcs = ["data_type.cc"],
    hdrs = ["data_type.h"],
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//compiler:__subpackages__",
        "//framework:__subpackages__",
        "//kernels:__subpackages__",
        "//tools/ops:__pkg__",
    ],
)

cc_library(
    name = "narrow_float",
    srcs = ["narrow_float.cc"],
    hdrs = ["narrow_float.h"],
    visibility = [
        "//api/json:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//compiler/ir:__pkg__",
        "//compiler/jit:__pkg__",
        "//framework/ops/xla:__pkg__",
        "//framework/weights:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//kernels/math:__pkg__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":data_type",
        "@runnel_eigen",
    ],
)

cc_library(
    name = "shape",
    srcs = ["shape.cc"],
    hdrs = ["shape.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/json:__pkg__",
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//compiler:__subpackages__",
        "//framework/graph:__pkg__",
        "//framework/ops:__subpackages__",
        "//framework/weights:__pkg__",
        "//kernels:__subpackages__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/container:inlined_vector",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "shape_test",
    size = "small",
    srcs = ["shape_test.cc"],
    deps = [
        ":shape",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "tensor",
    srcs = ["tensor.cc"],
    hdrs = ["tensor.h"],
    visibility = [
        "//api/c:__pkg__",
        "//api/engine:__pkg__",
        "//api/json:__pkg__",
        "//api/serving:__subpackages__",
        "//common_runtime/formats:__pkg__",
        "//compiler:__subpackages__",
        "//framework:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":buffer",
        ":data_type",
        ":shape",
        "//framework/base:errors",
        "//framework/memory:allocator",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_test(
    name = "tensor_test",
    size = "small",
    srcs = ["tensor_test.cc"],
    deps = [
        ":branching",
        ":narrow_float",
        ":tensor",
        ":tensor_text",
        ":variant",
        "//testing:expect",
        "//testing:graph_text",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "tensor_text",
    srcs = ["tensor_text.cc"],
    hdrs = ["tensor_text.h"],
    visibility = [
        "//framework/graph:__pkg__",
        "//kernels/cpu:__subpackages__",
        "//testing:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":narrow_float",
        ":tensor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "variant",
    srcs = ["variant.cc"],
    hdrs = ["variant.h"],
    visibility = [
        "//common_runtime:__subpackages__",
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":shape",
        ":tensor",
        "//framework/base:errors",
        "//framework/memory:budget",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)
