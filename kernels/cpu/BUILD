load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "batch_norm_kernel",
    srcs = ["batch_norm_kernel.cc"],
    hdrs = ["batch_norm_kernel.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
        "//kernels/cpu/simd:dispatch",
    ],
)

cc_library(
    name = "block_copier",
    srcs = ["block_copier.cc"],
    hdrs = ["block_copier.h"],
    visibility = [
        "//kernels/cpu/array:__pkg__",
        "//kernels/cpu/contraction:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        "//framework:parallel",
        "//framework:tensor",
        "//framework/ops:block_copy",
    ],
)

cc_library(
    name = "broadcasting",
    srcs = ["broadcasting.cc"],
    hdrs = ["broadcasting.h"],
    visibility = [
        "//kernels/cpu/gradients:__pkg__",
        "//kernels/cpu/quantized:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
    deps = [
        "//framework:parallel",
        "//framework:tensor",
        "//framework/ops:broadcast_plan",
        "//kernels/cpu/simd:binary_loops",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "cast_kernel",
    srcs = ["cast_kernel.cc"],
    hdrs = ["cast_kernel.h"],
    visibility = ["//kernels/cpu/fusion:__pkg__"],
    deps = [
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework/ops:precision",
        "//kernels/cpu/simd:dispatch",
        "//kernels/math:convert",
        "//kernels/math:narrow_floats",
    ],
)

cc_library(
    name = "check_kernels",
    srcs = ["check_kernels.cc"],
    hdrs = ["check_kernels.h"],
    deps = [
        ":native_types",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework:tensor_text",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "contraction_kernels",
    srcs = ["contraction_kernels.cc"],
    hdrs = ["contraction_kernels.h"],
    visibility = ["//kernels/onednn:__pkg__"],
    deps = [
        ":block_copier",
        ":broadcasting",
        ":elementwise_kernels",
        ":native_types",
        ":reduction_kernels",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework/ops:einsum_op",
        "//framework/weights:weight_store",
        "//kernels/contraction",
        "//kernels/contraction:packed_weights",
        "//kernels/cpu/contraction:native_engine",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_library(
    name = "copy_kernels",
    srcs = ["copy_kernels.cc"],
    hdrs = ["copy_kernels.h"],
    deps = [
        ":block_copier",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:append_op",
        "//framework/ops:block_copy",
        "//kernels/common:output_views",
    ],
)

cc_library(
    name = "cpu_device",
    srcs = ["cpu_device.cc"],
    hdrs = ["cpu_device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//testing:__pkg__",
        "//tools/ops:__pkg__",
    ],
    deps = [
        ":addons",
        ":batch_norm_kernel",
        ":cast_kernel",
        ":check_kernels",
        ":contraction_kernels",
        ":copy_kernels",
        ":elementwise_kernels",
        ":file_kernels",
        ":gather_kernels",
        ":partition_kernels",
        ":pattern_kernels",
        ":reduction_kernels",
        ":scan_kernels",
        ":search_kernels",
        ":variable_update_kernels",
        ":variant_math_kernels",
        "//framework:device",
        "//kernels/common:control_flow_kernels",
        "//kernels/common:list_read_kernels",
        "//kernels/common:list_write_kernels",
        "//kernels/common:optional_kernels",
        "//kernels/common:tensor_array_kernels",
        "//kernels/common:value_kernels",
        "//kernels/common:variable_kernels",
        "//kernels/contraction:fuse_epilogues",
        "//kernels/contraction:recognize_activations",
        "//kernels/cpu/array:family",
        "//kernels/cpu/contraction:native_engine",
        "//kernels/cpu/fusion:family",
        "//kernels/cpu/gradients:family",
        "//kernels/cpu/grouping:family",
        "//kernels/cpu/image:family",
        "//kernels/cpu/linalg:family",
        "//kernels/cpu/lookup:family",
        "//kernels/cpu/math:family",
        "//kernels/cpu/parsing:family",
        "//kernels/cpu/ragged:family",
        "//kernels/cpu/random:family",
        "//kernels/cpu/sequence:family",
        "//kernels/cpu/signal:family",
        "//kernels/cpu/sparse:family",
        "//kernels/cpu/strings:family",
        "//kernels/cpu/training:family",
        "//kernels/cpu/xla:family",
    ] + select({
        "//framework/ops:minimal": [":addons_absent"],
        "//conditions:default": [":addons_present"],
    }),
)

cc_library(
    name = "elementwise_kernels",
    srcs = ["elementwise_kernels.cc"],
    hdrs = ["elementwise_kernels.h"],
    visibility = [
        "//kernels/cpu/fusion:__pkg__",
        "//kernels/cpu/math:__pkg__",
        "//kernels/onednn:__pkg__",
    ],
    deps = [
        ":broadcasting",
        ":native_types",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:parallel",
        "//framework:tensor",
        "//framework/ops:epilogue_ops",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/cpu/simd:dispatch",
        "//kernels/cpu/simd:unary_loops",
        "//kernels/math:float_math",
    ],
)

cc_library(
    name = "gather_kernels",
    srcs = ["gather_kernels.cc"],
    hdrs = ["gather_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:kernel_registry",
        "//framework/ops:gather_ops",
        "//framework/weights:weight",
        "//kernels/cpu/simd:binary_loops",
    ],
)

cc_library(
    name = "native_types",
    hdrs = ["native_types.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/image:__pkg__",
        "//kernels/cpu/math:__pkg__",
        "//kernels/cpu/ragged:__pkg__",
        "//kernels/cpu/random:__pkg__",
        "//kernels/cpu/sparse:__pkg__",
    ],
    deps = ["//framework:data_type"],
)

cc_library(
    name = "pattern_kernels",
    srcs = ["pattern_kernels.cc"],
    hdrs = ["pattern_kernels.h"],
    deps = [
        ":native_types",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
        "//framework/ops:indexing_ops",
        "//kernels/math:complex",
    ],
)

cc_library(
    name = "precision_device",
    srcs = ["precision_device.cc"],
    hdrs = ["precision_device.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//compiler/jit:__pkg__",
        "//kernels/cpu/fusion:__pkg__",
    ],
    deps = [
        "//framework:device",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework/ops:epilogue_ops",
        "//framework/ops:fused_calls",
        "//framework/ops:precision",
        "//kernels/cpu/contraction:narrow_contraction",
    ],
)

cc_library(
    name = "reduction_kernels",
    srcs = ["reduction_kernels.cc"],
    hdrs = ["reduction_kernels.h"],
    deps = [
        ":native_types",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:parallel",
        "//framework:tensor",
        "//framework/ops:axis_plan",
        "//framework/ops:reduction_ops",
        "//kernels/cpu/simd:reduce_loops",
    ],
)

cc_library(
    name = "search_kernels",
    srcs = ["search_kernels.cc"],
    hdrs = ["search_kernels.h"],
    deps = [
        ":native_types",
        "//framework:errors",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
    ],
)

cc_library(
    name = "variable_update_kernels",
    srcs = ["variable_update_kernels.cc"],
    hdrs = ["variable_update_kernels.h"],
    deps = [
        ":block_copier",
        ":broadcasting",
        ":update_loops",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:shape_context",
        "//framework:variable",
        "//framework/ops:slice_ops",
        "//framework/ops:variable_ops",
    ],
)

cc_library(
    name = "variant_math_kernels",
    srcs = ["variant_math_kernels.cc"],
    hdrs = ["variant_math_kernels.h"],
    visibility = ["//kernels/cpu/gradients:__pkg__"],
    deps = [
        ":broadcasting",
        ":update_loops",
        "//framework:budget",
        "//framework:errors",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework:variant",
    ],
)

cc_library(
    name = "file_kernels",
    srcs = ["file_kernels.cc"],
    hdrs = ["file_kernels.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        "//common_runtime/formats:file",
        "//framework:errors",
        "//framework:file_access",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "partition_kernels",
    srcs = ["partition_kernels.cc"],
    hdrs = ["partition_kernels.h"],
    deps = [
        "//framework:errors",
        "//framework:kernel_registry",
    ],
)

cc_library(
    name = "scan_kernels",
    srcs = ["scan_kernels.cc"],
    hdrs = ["scan_kernels.h"],
    deps = [
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework/ops:axis_plan",
        "//kernels/math:binary",
        "//kernels/math:complex",
    ],
)

cc_library(
    name = "update_loops",
    srcs = ["update_loops.cc"],
    hdrs = ["update_loops.h"],
    visibility = ["//kernels/cpu/training:__pkg__"],
    deps = [
        ":rounded_float",
        "//framework:data_type",
        "//kernels/cpu/simd:binary_loops",
        "//kernels/math:binary",
    ],
)

cc_library(
    name = "rounded_float",
    hdrs = ["rounded_float.h"],
    visibility = [
        "//kernels/cpu/grouping:__pkg__",
        "//kernels/cpu/image:__pkg__",
    ],
    deps = [
        "//framework:data_type",
        "//framework:narrow_float",
    ],
)

cc_test(
    name = "ill_formed_test",
    srcs = ["ill_formed_test.cc"],
    shard_count = 2,
    deps = [
        "//framework/ops:standard_ops",
        "//testing:child_process",
        "//testing:op_trial",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "addons",
    hdrs = ["addons.h"],
)

cc_library(
    name = "addons_absent",
    srcs = ["addons_absent.cc"],
    deps = [":addons"],
)

cc_library(
    name = "addons_present",
    srcs = ["addons_present.cc"],
    deps = [
        ":addons",
        "//kernels/cpu/data:family",
        "//kernels/cpu/forests:family",
        "//kernels/cpu/quantized:family",
        "//kernels/cpu/retrieval:family",
        "//kernels/cpu/text:family",
    ],
)
