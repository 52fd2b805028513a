load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "binary_loops",
    srcs = ["binary_loops.cc"],
    hdrs = [
        "binary_loops.h",
        "scalar_loop.h",
    ],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/tensor:data_type",
        "//kernels/math:binary",
        "//kernels/math:complex",
    ],
)

cc_test(
    name = "loops_test",
    size = "small",
    srcs = ["loops_test.cc"],
    deps = [
        ":binary_loops",
        ":reduce_loops",
        ":unary_loops",
        "//testing:each_isa",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "lookup_loops",
    srcs = ["lookup_loops.cc"],
    hdrs = ["lookup_loops.h"],
    visibility = ["//kernels/cpu/retrieval:__pkg__"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/platform:table_lookup",
    ],
)

cc_library(
    name = "reduce_loops",
    srcs = ["reduce_loops.cc"],
    hdrs = ["reduce_loops.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//framework/tensor:data_type",
        "//kernels/math:binary",
        "//kernels/math:complex",
    ],
)

cc_library(
    name = "unary_loops",
    srcs = ["unary_loops.cc"],
    hdrs = ["unary_loops.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//framework/tensor:data_type",
        "//kernels/math:unary",
    ],
)
