load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "axis_transform.cc",
        "axis_transform.h",
        "family.cc",
        "fft.cc",
        "fft.h",
        "fourier_kernels.cc",
        "spectrum_kernels.cc",
        "wav_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel",
        "//framework/execution:kernel_registry",
        "//framework/ops/signal:fourier_ops",
        "//framework/platform:dispatch",
        "//kernels/math:complex",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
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
