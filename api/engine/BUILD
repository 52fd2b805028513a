load("//tools/cc:defs.bzl", "cc_library", "cc_test")
load("//tools/cuda:defs.bzl", "cuda_library")

cc_library(
    name = "gpu",
    hdrs = ["gpu.h"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        "//framework/execution:accelerator",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "gpu_absent",
    srcs = ["gpu_absent.cc"],
    deps = [":gpu"],
)

cuda_library(
    name = "gpu_cuda",
    srcs = ["gpu_cuda.cc"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        ":gpu",
        "//framework/base:errors",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/cuda:cuda_platform",
    ],
)

cc_library(
    name = "gpu_simulated",
    srcs = ["gpu_simulated.cc"],
    visibility = [
        "//compiler/jit:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        ":gpu",
        "//framework/base:errors",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
    ],
)

cc_library(
    name = "guard",
    srcs = ["guard.cc"],
    hdrs = ["guard.h"],
    visibility = [
        "//api:__subpackages__",
        "//tools/command:__pkg__",
        "//tools/fuzz:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status",
    ],
)

cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    visibility = [
        "//api/c:__pkg__",
        "//tools/bench:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":custom_ops",
        ":settings",
        "//common_runtime/formats:file",
        "//common_runtime/formats:saved_model",
        "//common_runtime/graph:order",
        "//common_runtime/loading:loader",
        "//common_runtime/passes:static_shapes",
        "//common_runtime/session",
        "//common_runtime/tracing",
        "//framework/base:errors",
        "//framework/base:file_access",
        "//framework/platform:float_mode",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "check_signatures",
    srcs = ["check_signatures.cc"],
    hdrs = ["check_signatures.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        ":model",
        "//common_runtime/inspection:coverage",
        "//common_runtime/inspection:readiness",
        "//framework/base:errors",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "settings",
    srcs = ["settings.cc"],
    hdrs = ["settings.h"],
    visibility = [
        "//api/c:__pkg__",
        "//tools/command:__pkg__",
    ],
    deps = [
        ":compiler",
        ":custom_ops",
        ":gpu",
        ":onednn",
        "//common_runtime/session",
        "//common_runtime/threads:thread_pool",
        "//framework/base:errors",
        "//framework/base:log",
        "//framework/ops:precision",
        "//framework/weights:code_cache",
        "//kernels/cpu:cpu_device",
        "//kernels/cpu:precision_device",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
    ] + select({
        "//tools/cuda:enabled": [":gpu_cuda"],
        "//tools/cuda:simulated": [":gpu_simulated"],
        "//conditions:default": [":gpu_absent"],
    }) + select({
        ":without_jit": [":compiler_absent"],
        "//conditions:default": [":compiler_llvm"],
    }) + select({
        ":without_onednn": [":onednn_absent"],
        # Runnel's choices between oneDNN's kernels and its own rest on timings on x86-64.
        "@platforms//cpu:aarch64": [":onednn_absent"],
        "//conditions:default": [":onednn_present"],
    }),
)

cc_library(
    name = "compiler",
    hdrs = ["compiler.h"],
    visibility = ["//tools/command:__pkg__"],
    deps = [
        "//common_runtime/executor:region_compiler",
        "//compiler/aot:request",
        "//compiler/jit:options",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "compiler_absent",
    srcs = ["compiler_absent.cc"],
    deps = [":compiler"],
)

cc_library(
    name = "compiler_llvm",
    srcs = ["compiler_llvm.cc"],
    deps = [
        ":compiler",
        ":kernel_loader",
        "//compiler/aot:compile",
        "//compiler/jit",
    ] + select({
        "//tools/cuda:simulated": [":kernel_loader_simulated"],
        "//conditions:default": [":kernel_loader_ptx"],
    }),
)

config_setting(
    name = "without_jit",
    define_values = {"runnel_jit": "off"},
)

config_setting(
    name = "without_onednn",
    define_values = {"runnel_onednn": "off"},
)

cc_library(
    name = "onednn",
    hdrs = ["onednn.h"],
    deps = ["//framework/execution:device"],
)

cc_library(
    name = "onednn_absent",
    srcs = ["onednn_absent.cc"],
    deps = [":onednn"],
)

cc_library(
    name = "onednn_present",
    srcs = ["onednn_present.cc"],
    deps = [
        ":onednn",
        "//kernels/onednn:onednn_device",
    ],
)

cc_library(
    name = "custom_ops",
    srcs = ["custom_ops.cc"],
    hdrs = ["custom_ops.h"],
    visibility = ["//api/c:__pkg__"],
    deps = [
        "//framework/base:errors",
        "//framework/execution:kernel_registry",
        "//framework/graph",
        "//framework/graph:op_def",
        "//framework/ops:standard_ops",
        "//framework/tensor",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
        "@runnel_re2",
    ],
)

cc_test(
    name = "settings_test",
    size = "small",
    srcs = ["settings_test.cc"],
    deps = [
        ":settings",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "kernel_loader",
    hdrs = ["kernel_loader.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = ["//compiler/jit:options"],
)

cc_library(
    name = "kernel_loader_ptx",
    srcs = ["kernel_loader_ptx.cc"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [":kernel_loader"],
)

cc_library(
    name = "kernel_loader_simulated",
    srcs = ["kernel_loader_simulated.cc"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        ":kernel_loader",
        "//compiler/simulator:simulated_grid",
    ],
)
