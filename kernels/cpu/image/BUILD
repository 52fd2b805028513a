load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = [
        "axis_filter.cc",
        "axis_filter.h",
        "bmp.cc",
        "bmp.h",
        "codec_kernels.cc",
        "color_kernels.cc",
        "crop_kernels.cc",
        "dilation_kernels.cc",
        "drawing_kernels.cc",
        "family.cc",
        "filter_kernels.cc",
        "fractional_pool_kernels.cc",
        "glimpse_kernels.cc",
        "lrn_kernels.cc",
        "patch_kernels.cc",
        "pool_gradient_kernels.cc",
        "pool_kernels.cc",
        "projection_kernels.cc",
        "resize_kernels.cc",
        "suppression_kernels.cc",
    ],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":gif",
        ":jpeg",
        ":pixels",
        ":png_codec",
        ":pool_cells",
        ":webp",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:kernel_registry",
        "//framework/ops:window",
        "//framework/platform:dispatch",
        "//framework/tensor",
        "//kernels/cpu:native_types",
        "//kernels/cpu:rounded_float",
        "//kernels/cpu/random:philox",
        "//kernels/math:binary",
        "//kernels/math:convert",
        "//kernels/math:sampler",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "gif",
    srcs = ["gif.cc"],
    hdrs = ["gif.h"],
    deps = [
        ":pixels",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_giflib",
    ],
)

cc_library(
    name = "jpeg",
    srcs = ["jpeg.cc"],
    hdrs = ["jpeg.h"],
    deps = [
        ":pixels",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_libjpeg_turbo",
    ],
)

cc_library(
    name = "pixels",
    hdrs = ["pixels.h"],
    deps = [
        "//framework/base:errors",
        "//framework/tensor:shape",
    ],
)

cc_library(
    name = "png_codec",
    srcs = ["png_codec.cc"],
    hdrs = ["png_codec.h"],
    deps = [
        ":pixels",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_libpng",
    ],
)

cc_library(
    name = "pool_cells",
    srcs = ["pool_cells.cc"],
    hdrs = ["pool_cells.h"],
    visibility = ["//kernels/cpu/quantized:__pkg__"],
    deps = [
        "//framework/base:parallel",
        "//framework/execution:kernel",
        "//framework/ops:window",
        "//kernels/cpu:native_types",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_test(
    name = "family_test",
    size = "small",
    srcs = ["family_test.cc"],
    deps = [
        "//testing:call_op",
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "webp",
    srcs = ["webp.cc"],
    hdrs = ["webp.h"],
    deps = [
        ":pixels",
        "//framework/base:errors",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_libwebp",
    ],
)

cc_test(
    name = "webp_test",
    size = "small",
    srcs = ["webp_test.cc"],
    visibility = ["//testing:__pkg__"],
    deps = [
        "//testing:expect",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
        "@runnel_libwebp",
    ],
)
