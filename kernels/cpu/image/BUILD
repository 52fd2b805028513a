load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "family",
    srcs = ["family.cc"],
    hdrs = ["family.h"],
    visibility = ["//kernels/cpu:__pkg__"],
    deps = [
        ":codec_kernels",
        ":color_kernels",
        ":crop_kernels",
        ":dilation_kernels",
        ":drawing_kernels",
        ":filter_kernels",
        ":fractional_pool_kernels",
        ":glimpse_kernels",
        ":lrn_kernels",
        ":patch_kernels",
        ":pool_gradient_kernels",
        ":pool_kernels",
        ":projection_kernels",
        ":resize_kernels",
        ":suppression_kernels",
    ],
)

cc_library(
    name = "axis_filter",
    srcs = ["axis_filter.cc"],
    hdrs = ["axis_filter.h"],
    deps = [
        "//framework:errors",
        "//framework:tensor",
        "//kernels/math:sampler",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "bmp",
    srcs = ["bmp.cc"],
    hdrs = ["bmp.h"],
    deps = [
        ":pixels",
        "//framework:errors",
        "//framework:tensor",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "codec_kernels",
    srcs = ["codec_kernels.cc"],
    hdrs = ["codec_kernels.h"],
    deps = [
        ":bmp",
        ":gif",
        ":jpeg",
        ":png_codec",
        ":webp",
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "color_kernels",
    srcs = ["color_kernels.cc"],
    hdrs = ["color_kernels.h"],
    deps = [
        "//framework:kernel_registry",
        "//framework:parallel",
    ],
)

cc_library(
    name = "crop_kernels",
    srcs = ["crop_kernels.cc"],
    hdrs = ["crop_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:parallel",
        "//kernels/math:sampler",
    ],
)

cc_library(
    name = "dilation_kernels",
    srcs = ["dilation_kernels.cc"],
    hdrs = ["dilation_kernels.h"],
    deps = [
        "//framework:kernel_registry",
        "//framework:parallel",
        "//framework/ops:window",
        "//kernels/cpu:rounded_float",
    ],
)

cc_library(
    name = "filter_kernels",
    srcs = ["filter_kernels.cc"],
    hdrs = ["filter_kernels.h"],
    deps = [
        ":axis_filter",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:parallel",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "fractional_pool_kernels",
    srcs = ["fractional_pool_kernels.cc"],
    hdrs = ["fractional_pool_kernels.h"],
    deps = [
        ":pool_cells",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:native_types",
        "//kernels/cpu/random:philox",
    ],
)

cc_library(
    name = "gif",
    srcs = ["gif.cc"],
    hdrs = ["gif.h"],
    deps = [
        ":pixels",
        "//framework:errors",
        "//framework:tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_giflib",
    ],
)

cc_library(
    name = "glimpse_kernels",
    srcs = ["glimpse_kernels.cc"],
    hdrs = ["glimpse_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/math:convert",
    ],
)

cc_library(
    name = "jpeg",
    srcs = ["jpeg.cc"],
    hdrs = ["jpeg.h"],
    deps = [
        ":pixels",
        "//framework:errors",
        "//framework:tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
        "@runnel_libjpeg_turbo",
    ],
)

cc_library(
    name = "lrn_kernels",
    srcs = ["lrn_kernels.cc"],
    hdrs = ["lrn_kernels.h"],
    deps = [
        "//framework:kernel_registry",
        "//framework:parallel",
    ],
)

cc_library(
    name = "patch_kernels",
    srcs = ["patch_kernels.cc"],
    hdrs = ["patch_kernels.h"],
    deps = [
        "//framework:kernel_registry",
        "//framework:parallel",
        "//framework/ops:window",
    ],
)

cc_library(
    name = "pixels",
    hdrs = ["pixels.h"],
    deps = [
        "//framework:errors",
        "//framework:shape",
    ],
)

cc_library(
    name = "png_codec",
    srcs = ["png_codec.cc"],
    hdrs = ["png_codec.h"],
    deps = [
        ":pixels",
        "//framework:errors",
        "//framework:tensor",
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
        "//framework:kernel",
        "//framework:parallel",
        "//framework/ops:window",
        "//kernels/cpu:native_types",
        "@runnel_absl//absl/functional:function_ref",
    ],
)

cc_library(
    name = "pool_gradient_kernels",
    srcs = ["pool_gradient_kernels.cc"],
    hdrs = ["pool_gradient_kernels.h"],
    deps = [
        ":pool_cells",
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:native_types",
    ],
)

cc_library(
    name = "pool_kernels",
    srcs = ["pool_kernels.cc"],
    hdrs = ["pool_kernels.h"],
    deps = [
        ":pool_cells",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:window",
        "//kernels/cpu:native_types",
        "//kernels/cpu/simd:dispatch",
        "//kernels/math:binary",
    ],
)

cc_library(
    name = "projection_kernels",
    srcs = ["projection_kernels.cc"],
    hdrs = ["projection_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:parallel",
        "//kernels/cpu:native_types",
        "//kernels/math:convert",
    ],
)

cc_library(
    name = "resize_kernels",
    srcs = ["resize_kernels.cc"],
    hdrs = ["resize_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/cpu:native_types",
        "//kernels/math:sampler",
    ],
)

cc_library(
    name = "suppression_kernels",
    srcs = ["suppression_kernels.cc"],
    hdrs = ["suppression_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:parallel",
        "//kernels/cpu:rounded_float",
    ],
)

cc_library(
    name = "drawing_kernels",
    srcs = ["drawing_kernels.cc"],
    hdrs = ["drawing_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//kernels/math:convert",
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
        "//framework:errors",
        "//framework:tensor",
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
