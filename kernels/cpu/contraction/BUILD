load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "depthwise_convolution",
    srcs = ["depthwise_convolution.cc"],
    hdrs = ["depthwise_convolution.h"],
    visibility = ["//kernels/onednn:__pkg__"],
    deps = [
        ":output_stage",
        "//framework/base:errors",
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//kernels/contraction",
    ],
)

cc_library(
    name = "direct_convolution",
    srcs = ["direct_convolution.cc"],
    hdrs = ["direct_convolution.h"],
    deps = [
        ":gemm",
        ":padded_image",
        ":right_factor",
        "//framework/base:errors",
        "//kernels/contraction",
    ],
)

cc_library(
    name = "filter_profile",
    srcs = ["filter_profile.cc"],
    hdrs = ["filter_profile.h"],
    deps = [
        "//framework/base:parallel",
        "//framework/platform:dispatch",
        "//framework/tensor",
    ],
)

cc_library(
    name = "gemm",
    srcs = ["gemm.cc"],
    hdrs = ["gemm.h"],
    deps = [
        ":gemm_block",
        "//framework/base:parallel",
        "//framework/tensor:shape",
        "//framework/weights:panels",
    ],
)

cc_library(
    name = "gemm_block",
    srcs = ["gemm_block.cc"],
    hdrs = [
        "gemm_block.h",
        "gemm_tiles.h",
    ],
    deps = [
        ":output_stage",
        ":widen",
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//framework/tensor:data_type",
        "//framework/tensor:shape",
        "//framework/weights:panels",
    ],
)

cc_library(
    name = "integer_gemm",
    srcs = ["integer_gemm.cc"],
    hdrs = ["integer_gemm.h"],
    visibility = ["//kernels/cpu/quantized:__pkg__"],
    deps = [
        ":dot_kernel",
        ":gemm",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/execution:buffer_pool",
        "//framework/weights:panels",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "integer_gemm_test",
    size = "small",
    srcs = ["integer_gemm_test.cc"],
    deps = [
        ":dot_kernel",
        ":integer_gemm",
        "//common_runtime/threads:thread_pool",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "matmul",
    srcs = ["matmul.cc"],
    hdrs = ["matmul.h"],
    deps = [
        ":gemm",
        ":right_factor",
        "//framework/base:errors",
        "//kernels/contraction",
        "//kernels/cpu:block_copier",
    ],
)

cc_library(
    name = "narrow_contraction",
    srcs = ["narrow_contraction.cc"],
    hdrs = ["narrow_contraction.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/cpu:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/onednn:__pkg__",
    ],
    deps = [
        ":dot_kernel",
        ":gemm",
        ":narrow_weights",
        ":padded_image",
        ":winograd_convolution",
        "//framework/base:errors",
        "//kernels/contraction",
    ],
)

cc_test(
    name = "narrow_contraction_test",
    size = "small",
    srcs = ["narrow_contraction_test.cc"],
    deps = [
        ":dot_kernel",
        ":narrow_contraction",
        "//common_runtime/threads:thread_pool",
        "//framework/tensor:narrow_float",
        "//framework/weights:weight",
        "//testing:contraction_problem",
        "//testing:expect",
        "//testing:test_model",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "narrow_weights",
    srcs = ["narrow_weights.cc"],
    hdrs = ["narrow_weights.h"],
    deps = [
        ":dot_kernel",
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/tensor",
        "//framework/weights:panels",
        "//framework/weights:weight",
        "//kernels/math:narrow_floats",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "native_engine",
    srcs = ["native_engine.cc"],
    hdrs = ["native_engine.h"],
    visibility = ["//kernels/cpu:__subpackages__"],
    deps = [
        ":depthwise_convolution",
        ":direct_convolution",
        ":matmul",
        ":narrow_contraction",
        ":transposed_convolution",
        ":winograd_convolution",
        "//kernels/contraction",
    ],
)

cc_test(
    name = "native_engine_test",
    size = "small",
    srcs = ["native_engine_test.cc"],
    deps = [
        ":depthwise_convolution",
        ":direct_convolution",
        ":native_engine",
        ":winograd_convolution",
        "//common_runtime/threads:thread_pool",
        "//testing:contraction_problem",
        "//testing:each_isa",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "output_stage",
    srcs = ["output_stage.cc"],
    hdrs = ["output_stage.h"],
    deps = [
        "//framework/ops:epilogue_ops",
        "//framework/platform:dispatch",
        "//framework/tensor",
        "//framework/tensor:data_type",
        "//kernels/cpu/simd:unary_loops",
    ],
)

cc_library(
    name = "padded_image",
    srcs = ["padded_image.cc"],
    hdrs = ["padded_image.h"],
    deps = [
        "//framework/base:errors",
        "//framework/base:parallel",
        "//framework/ops:window",
        "//framework/tensor",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "right_factor",
    srcs = ["right_factor.cc"],
    hdrs = ["right_factor.h"],
    deps = [
        ":gemm_block",
        "//framework/base:errors",
        "//framework/weights:panels",
        "//framework/weights:weight",
        "//kernels/contraction",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "transposed_convolution",
    srcs = ["transposed_convolution.cc"],
    hdrs = ["transposed_convolution.h"],
    deps = [
        ":gemm",
        ":narrow_contraction",
        ":right_factor",
        "//framework/base:errors",
        "//kernels/contraction",
        "//kernels/cpu/simd:binary_loops",
    ],
)

cc_library(
    name = "widen",
    hdrs = ["widen.h"],
    deps = [
        "//framework/platform:dispatch",
        "//framework/tensor:data_type",
    ],
)

cc_library(
    name = "winograd_convolution",
    srcs = ["winograd_convolution.cc"],
    hdrs = ["winograd_convolution.h"],
    visibility = ["//kernels/onednn:__pkg__"],
    deps = [
        ":direct_convolution",
        ":gemm",
        ":winograd_guard",
        ":winograd_products",
        ":winograd_transforms",
        "//framework/base:errors",
        "//kernels/contraction",
    ],
)

cc_library(
    name = "winograd_guard",
    srcs = ["winograd_guard.cc"],
    hdrs = ["winograd_guard.h"],
    deps = [
        ":filter_profile",
        "//framework/base:errors",
        "//framework/platform:dispatch",
        "//kernels/contraction",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "winograd_guard_test",
    size = "small",
    srcs = ["winograd_guard_test.cc"],
    deps = [
        ":winograd_convolution",
        ":winograd_guard",
        "//common_runtime/threads:thread_pool",
        "//framework/weights:weight",
        "//testing:each_isa",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "winograd_products",
    srcs = ["winograd_products.cc"],
    hdrs = ["winograd_products.h"],
    deps = [
        ":gemm",
        ":right_factor",
        ":winograd_transforms",
        "//framework/base:errors",
        "//framework/platform:dispatch",
        "//kernels/contraction",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "winograd_transforms",
    srcs = ["winograd_transforms.cc"],
    hdrs = ["winograd_transforms.h"],
    deps = [
        ":output_stage",
        ":widen",
        "//framework/platform:dispatch",
        "//framework/platform:fused_multiply_add",
        "//framework/weights:panels",
    ],
)

cc_library(
    name = "dot_kernel",
    srcs = [
        "bfloat16_kernel.cc",
        "byte_products.h",
        "int8_kernel.cc",
        "integer_kernel.cc",
    ],
    hdrs = ["dot_kernel.h"],
    deps = [
        ":gemm_block",
        "//framework/platform:dot_products",
        "//framework/platform:fused_multiply_add",
        "//framework/tensor:shape",
    ],
)

cc_binary(
    name = "matmul_benchmark",
    testonly = True,
    srcs = ["matmul_benchmark.cc"],
    deps = [
        ":native_engine",
        "//common_runtime/threads:thread_pool",
        "//framework/platform:dispatch",
        "//framework/weights:weight",
        "@runnel_benchmark//:benchmark",
        "@runnel_benchmark//:benchmark_main",
    ],
)
