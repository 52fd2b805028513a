load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "beam_search",
    srcs = ["beam_search.cc"],
    hdrs = ["beam_search.h"],
    deps = [":ctc_frames"],
)

cc_library(
    name = "ctc_frames",
    srcs = ["ctc_frames.cc"],
    hdrs = ["ctc_frames.h"],
    deps = ["//framework/tensor"],
)

cc_library(
    name = "family",
    srcs = [
        "ctc_decoder_kernels.cc",
        "ctc_loss_kernel.cc",
        "family.cc",
        "lstm_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":beam_search",
        ":ctc_frames",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:buffer_pool",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/ops/sequence:lstm_ops",
        "//framework/weights:weight",
        "//kernels/contraction",
        "//kernels/contraction:packed_weights",
        "//kernels/cpu/contraction:native_engine",
        "//kernels/cpu/simd:unary_loops",
    ],
)

cc_test(
    name = "sequence_test",
    size = "small",
    srcs = ["sequence_test.cc"],
    deps = [
        ":beam_search",
        ":ctc_frames",
        "//testing:call_op",
        "//testing:expect",
        "//testing:gradient_check",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
