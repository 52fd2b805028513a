load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "channel_steps",
    srcs = ["channel_steps.cc"],
    hdrs = ["channel_steps.h"],
    deps = [
        "//framework/base:errors",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
        "//framework/tensor",
    ],
)

cc_library(
    name = "contraction",
    hdrs = ["contraction.h"],
    visibility = [
        "//kernels:__subpackages__",
        "//testing:__pkg__",
    ],
    deps = [
        ":packed_weights",
        "//framework/base:parallel",
        "//framework/execution:buffer_pool",
        "//framework/ops:convolution_ops",
        "//framework/ops:epilogue_ops",
        "//framework/ops:matmul_ops",
        "//framework/ops:precision",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "fuse_epilogues",
    srcs = ["fuse_epilogues.cc"],
    hdrs = ["fuse_epilogues.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        ":channel_steps",
        "//common_runtime/graph:order",
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
    ],
)

cc_test(
    name = "fuse_epilogues_test",
    size = "small",
    srcs = ["fuse_epilogues_test.cc"],
    deps = [
        ":fuse_epilogues",
        "//framework/ops:epilogue_ops",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "recognize_activations",
    srcs = ["recognize_activations.cc"],
    hdrs = ["recognize_activations.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        "//framework/graph",
        "//framework/graph:graph_builder",
        "//framework/ops:epilogue_ops",
    ],
)

cc_test(
    name = "recognize_activations_test",
    size = "small",
    srcs = ["recognize_activations_test.cc"],
    deps = [
        ":recognize_activations",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:run_pass",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "packed_weights",
    srcs = ["packed_weights.cc"],
    hdrs = ["packed_weights.h"],
    visibility = [
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/sequence:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:buffer_pool",
        "//framework/graph:graph_builder",
        "//framework/tensor",
        "//framework/weights:weight",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)
