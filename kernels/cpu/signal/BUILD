load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":fourier_kernels",
        ":spectrum_kernels",
        ":wav_kernels",
    ],
)

cc_library(
    name = "axis_transform",
    srcs = ["axis_transform.cc"],
    hdrs = ["axis_transform.h"],
    deps = [
        ":fft",
        "//framework:errors",
        "//framework:kernel",
        "//framework/ops/signal:fourier_ops",
        "//kernels/cpu/simd:dispatch",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "fft",
    srcs = ["fft.cc"],
    hdrs = ["fft.h"],
    deps = [
        "//kernels/cpu/simd:dispatch",
        "//kernels/math:complex",
    ],
)

cc_library(
    name = "fourier_kernels",
    srcs = ["fourier_kernels.cc"],
    hdrs = ["fourier_kernels.h"],
    deps = [
        ":axis_transform",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops/signal:fourier_ops",
        "//kernels/math:complex",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "spectrum_kernels",
    srcs = ["spectrum_kernels.cc"],
    hdrs = ["spectrum_kernels.h"],
    deps = [
        ":axis_transform",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/math:complex",
    ],
)

cc_library(
    name = "wav_kernels",
    srcs = ["wav_kernels.cc"],
    hdrs = ["wav_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_test(
    name = "family_test",
    srcs = ["family_test.cc"],
    deps = [
        ":family",
        "//testing:call_op",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)
