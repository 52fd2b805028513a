load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "attention_kernel",
    srcs = ["attention_kernel.cc"],
    hdrs = ["attention_kernel.h"],
    deps = [
        ":attention_tiling",
        ":copy_kernels",
        ":multiply",
        ":tile_evaluator",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:fused_calls",
        "//kernels/fusion:attention_form",
        "//kernels/fusion:fused_call_kernel",
    ],
)

cc_library(
    name = "attention_tiling",
    hdrs = ["attention_tiling.h"],
    visibility = ["//compiler/lowering:__pkg__"],
)

cc_library(
    name = "gpu_kernels",
    srcs = [
        "contraction_kernels.cc",
        "gather_kernels.cc",
        "pattern_kernels.cc",
    ],
    hdrs = ["gpu_kernels.h"],
    deps = [
        ":convolve",
        ":copy_kernels",
        ":elementwise_kernels",
        ":gpu_kernel",
        ":multiply",
        ":reduction_kernels",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:axis_plan",
        "//framework/ops:einsum_op",
        "//framework/ops:epilogue_ops",
        "//framework/ops:gather_ops",
        "//framework/ops/grouping:segment_ops",
    ],
)

cc_library(
    name = "convolve",
    srcs = ["convolve.cc"],
    hdrs = ["convolve.h"],
    deps = [
        ":copy_kernels",
        ":gpu_kernel",
        ":image_kernels",
        ":multiply",
        "//framework/base:errors",
        "//framework/ops:convolution_ops",
        "//kernels/gpu/functors:contraction",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "copy_kernels",
    srcs = ["copy_kernels.cc"],
    hdrs = ["copy_kernels.h"],
    deps = [
        ":gpu_kernel",
        ":walks",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:block_copy",
        "//kernels/common:output_views",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "elementwise_kernels",
    srcs = ["elementwise_kernels.cc"],
    hdrs = ["elementwise_kernels.h"],
    deps = [
        ":copy_kernels",
        ":gpu_kernel",
        ":walks",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:broadcast_plan",
        "//framework/ops:epilogue_ops",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "gpu_accelerator",
    srcs = ["gpu_accelerator.cc"],
    hdrs = ["gpu_accelerator.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//common_runtime/placement:__pkg__",
        "//common_runtime/session:__pkg__",
        "//compiler/jit:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":attention_kernel",
        ":copy_kernels",
        ":elementwise_kernels",
        ":gpu_kernels",
        ":image_kernels",
        ":reduction_kernels",
        "//common_runtime/executor:plan",
        "//framework/base:errors",
        "//framework/execution:accelerator",
        "//framework/graph",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "//framework/ops:transfer_ops",
        "//kernels/common:common_kernels",
        "//kernels/gpu/runtime:gpu_stream",
        "//kernels/gpu/runtime:platform",
    ],
)

cc_library(
    name = "gpu_kernel",
    srcs = ["gpu_kernel.cc"],
    hdrs = ["gpu_kernel.h"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "image_kernels",
    srcs = ["image_kernels.cc"],
    hdrs = ["image_kernels.h"],
    deps = [
        ":gpu_kernel",
        "//framework/execution:kernel_registry",
        "//framework/ops:window",
        "//kernels/gpu/functors:geometry",
    ],
)

cc_library(
    name = "multiply",
    srcs = ["multiply.cc"],
    hdrs = ["multiply.h"],
    deps = [
        ":gpu_kernel",
        "//framework/base:errors",
        "//framework/ops:matmul_ops",
        "//kernels/gpu/functors:contraction",
        "//kernels/gpu/runtime:gpu_stream",
    ],
)

cc_library(
    name = "reduction_kernels",
    srcs = ["reduction_kernels.cc"],
    hdrs = ["reduction_kernels.h"],
    deps = [
        ":copy_kernels",
        ":gpu_kernel",
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/ops:axis_plan",
        "//framework/ops:reduction_ops",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "tile_evaluator",
    srcs = ["tile_evaluator.cc"],
    hdrs = ["tile_evaluator.h"],
    deps = [
        ":copy_kernels",
        ":elementwise_kernels",
        ":reduction_kernels",
        "//framework/base:errors",
        "//framework/ops:broadcast_plan",
        "//kernels/fusion:grid",
        "//kernels/gpu/runtime:gpu_stream",
        "@runnel_absl//absl/container:flat_hash_map",
    ],
)

cc_library(
    name = "walks",
    hdrs = ["walks.h"],
    deps = [
        "//framework/tensor:shape",
        "//kernels/gpu/functors:walk",
    ],
)

[cc_test(
    name = name,
    size = "medium",
    srcs = ["kernels_test.cc"] + srcs,
    tags = tags,
    deps = deps + [
        "//api/engine:gpu",
        "//testing:attention_graphs",
        "//testing:graph_text",
        "//testing:step_counter",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_googletest//:gtest_main",
    ],
) for name, srcs, deps, tags in [
    (
        "kernels_test",
        [],
        ["//api/engine:gpu_simulated"],
        [],
    ),
    # It needs a GPU.
    (
        "cuda_test",
        ["cuda_platform_test.cc"],
        [
            ":gpu_accelerator",
            "//api/engine:gpu_cuda",
            "//kernels/gpu/cuda:cuda_platform",
        ],
        ["manual"],
    ),
]]
