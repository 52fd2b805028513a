load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "activations",
    hdrs = ["activations.h"],
    visibility = ["//compiler/lowering/lib:__pkg__"],
    deps = [":float_math"],
)

cc_library(
    name = "binary",
    hdrs = ["binary.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [":float_math"],
)

cc_library(
    name = "convert",
    hdrs = ["convert.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [":elementwise"],
)

cc_library(
    name = "elementwise",
    hdrs = ["elementwise.h"],
    visibility = ["//kernels/gpu/functors:__pkg__"],
)

cc_library(
    name = "float_math",
    hdrs = ["float_math.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [":elementwise"],
)

cc_library(
    name = "narrow_floats",
    hdrs = ["narrow_floats.h"],
    visibility = [
        "//compiler/codegen:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
    ],
    deps = [":float_math"],
)

cc_test(
    name = "narrow_floats_test",
    size = "small",
    srcs = ["narrow_floats_test.cc"],
    deps = [
        ":narrow_floats",
        "//framework/tensor:narrow_float",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "sampler",
    hdrs = ["sampler.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        ":elementwise",
        ":float_math",
    ],
)

cc_test(
    name = "float_math_test",
    size = "small",
    srcs = ["float_math_test.cc"],
    deps = [
        ":float_math",
        "@runnel_googletest//:gtest",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "unary",
    hdrs = ["unary.h"],
    visibility = [
        "//compiler:__subpackages__",
        "//kernels:__subpackages__",
    ],
    deps = [
        ":activations",
        ":float_math",
    ],
)

cc_library(
    name = "complex",
    hdrs = ["complex.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = ["//framework/tensor:data_type"],
)
