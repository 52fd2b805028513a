load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "dynamic_slice_ops.cc",
        "family.cc",
        "graph_ops.cc",
        "primitive_ops.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//framework/ops:__pkg__"],
    deps = [
        ":primitives",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:shape_context",
        "//framework/ops:block_copy",
        "//framework/ops/linalg:matrix_batch",
    ],
)

cc_test(
    name = "dynamic_slice_ops_test",
    size = "small",
    srcs = ["dynamic_slice_ops_test.cc"],
    deps = [
        "//testing:call_op",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "primitives",
    hdrs = ["primitives.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/passes:__pkg__",
        "//compiler/lowering:__pkg__",
        "//kernels/cpu/xla:__pkg__",
    ],
)

cc_library(
    name = "builder",
    srcs = ["builder.cc"],
    hdrs = ["builder.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":primitives",
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/tensor:shape",
        "@runnel_absl//absl/container:flat_hash_map",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "value",
    srcs = [
        "dim.cc",
        "idioms.cc",
        "idioms.h",
        "value.cc",
    ],
    hdrs = [
        "dim.h",
        "value.h",
    ],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":builder",
        "//framework/base:errors",
        "//framework/graph:graph_builder",
        "//framework/tensor:narrow_float",
        "//framework/tensor:shape",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "elementwise",
    srcs = ["elementwise.cc"],
    hdrs = ["elementwise.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":value",
        "//framework/base:errors",
        "//framework/ops:typed_compositions",
    ],
)

cc_library(
    name = "rearrange",
    srcs = ["rearrange.cc"],
    hdrs = ["rearrange.h"],
    visibility = ["//common_runtime/formats/stablehlo:__pkg__"],
    deps = [
        ":elementwise",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "body",
    srcs = ["body.cc"],
    hdrs = ["body.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":elementwise",
        ":rearrange",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "reduction",
    srcs = ["reduction.cc"],
    hdrs = ["reduction.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":body",
        ":elementwise",
        ":rearrange",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "indexing",
    srcs = ["indexing.cc"],
    hdrs = ["indexing.h"],
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":body",
        ":elementwise",
        ":rearrange",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "windows",
    srcs = ["windows.cc"],
    hdrs = ["windows.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":body",
        ":elementwise",
        ":indexing",
        ":rearrange",
        ":reduction",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "sort",
    srcs = ["sort.cc"],
    hdrs = ["sort.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":body",
        ":elementwise",
        ":rearrange",
        ":value",
        "//framework/base:errors",
        "@runnel_absl//absl/container:flat_hash_set",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "linalg",
    srcs = ["linalg.cc"],
    hdrs = ["linalg.h"],
    visibility = [
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":elementwise",
        ":primitives",
        ":rearrange",
        ":reduction",
        ":value",
        "//framework/base:errors",
        "//framework/ops:typed_compositions",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "contraction",
    srcs = [
        "convolution.cc",
        "dot.cc",
    ],
    hdrs = ["contraction.h"],
    visibility = [
        "//common_runtime/formats:__pkg__",
        "//common_runtime/formats/stablehlo:__pkg__",
        "//common_runtime/legalize:__pkg__",
    ],
    deps = [
        ":elementwise",
        ":rearrange",
        ":value",
        ":windows",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)
