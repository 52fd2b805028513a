load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "array",
    srcs = ["array.cc"],
    hdrs = ["array.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        "//compiler/ir",
        "//compiler/ir:builder",
    ],
)

cc_library(
    name = "indexing",
    srcs = ["indexing.cc"],
    hdrs = ["indexing.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":array",
        ":rearrange",
    ],
)

cc_library(
    name = "loops",
    srcs = ["loops.cc"],
    hdrs = ["loops.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":array",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_test(
    name = "loops_test",
    size = "small",
    srcs = ["loops_test.cc"],
    deps = [
        ":loops",
        "//compiler/ir:evaluator",
        "//compiler/ir:verifier",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "math",
    srcs = ["math.cc"],
    hdrs = ["math.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [
        ":array",
        ":loops",
        ":rearrange",
        "//framework/ops:epilogue_ops",
        "//kernels/math:activations",
    ],
)

cc_library(
    name = "rearrange",
    srcs = ["rearrange.cc"],
    hdrs = ["rearrange.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = [":array"],
)

cc_library(
    name = "matmul",
    srcs = ["matmul.cc"],
    hdrs = ["matmul.h"],
    visibility = ["//compiler/lowering:__pkg__"],
    deps = [
        ":array",
        ":rearrange",
        "//framework/weights:weight",
    ],
)

cc_library(
    name = "windows",
    srcs = ["windows.cc"],
    hdrs = ["windows.h"],
    visibility = ["//compiler/lowering:__pkg__"],
    deps = [
        ":array",
        ":indexing",
        ":rearrange",
        "//framework/ops:window",
        "@runnel_absl//absl/functional:function_ref",
    ],
)
