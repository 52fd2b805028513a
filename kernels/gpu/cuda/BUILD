load("//tools/cuda:defs.bzl", "cuda_device_library", "cuda_library")

cuda_library(
    name = "blas",
    srcs = ["blas.cc"],
    hdrs = ["blas.h"],
    deps = [
        ":driver",
        "//framework/base:errors",
        "//kernels/gpu/runtime:commands",
        "@runnel_absl//absl/status",
    ],
)

cuda_library(
    name = "cuda_graph",
    srcs = ["cuda_graph.cc"],
    hdrs = ["cuda_graph.h"],
    deps = [
        ":cuda_stream",
        ":entry_points",
        "//framework/base:errors",
        "//kernels/gpu/runtime:commands",
        "@runnel_absl//absl/status:statusor",
    ],
)

cuda_library(
    name = "cuda_memory",
    srcs = ["cuda_memory.cc"],
    hdrs = ["cuda_memory.h"],
    deps = [
        ":driver",
        "//framework/memory:allocator",
    ],
)

cuda_library(
    name = "cuda_platform",
    srcs = ["cuda_platform.cc"],
    hdrs = ["cuda_platform.h"],
    visibility = [
        "//api/engine:__pkg__",
        "//kernels/gpu:__pkg__",
    ],
    deps = [
        ":blas",
        ":cuda_memory",
        ":cuda_queue",
        ":cuda_stream",
        ":dnn",
        ":driver",
        ":linker",
        "//framework/base:errors",
        "//kernels/gpu/runtime:platform",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
    ],
)

cuda_library(
    name = "cuda_queue",
    srcs = ["cuda_queue.cc"],
    hdrs = ["cuda_queue.h"],
    deps = [
        ":cuda_graph",
        ":cuda_memory",
        ":cuda_stream",
        ":driver",
        "//framework/base:errors",
        "//kernels/gpu/runtime:commands",
        "//kernels/gpu/runtime:platform",
    ],
)

cuda_library(
    name = "cuda_stream",
    srcs = ["cuda_stream.cc"],
    hdrs = ["cuda_stream.h"],
    deps = [
        ":blas",
        ":dnn",
        ":driver",
        ":entry_points",
        "//framework/base:errors",
        "//framework/tensor:shape",
        "//kernels/gpu/runtime:commands",
        "//kernels/gpu/runtime:platform",
        "@runnel_absl//absl/status:statusor",
    ],
)

cuda_library(
    name = "dnn",
    srcs = ["dnn.cc"],
    hdrs = ["dnn.h"],
    deps = [
        ":driver",
        "//framework/base:errors",
        "//framework/tensor:shape",
        "//kernels/gpu/runtime:commands",
        "@runnel_absl//absl/status:statusor",
    ],
)

cuda_library(
    name = "driver",
    srcs = ["driver.cc"],
    hdrs = ["driver.h"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/functional:function_ref",
        "@runnel_absl//absl/status:statusor",
    ],
)

cuda_library(
    name = "entry_points",
    srcs = ["entry_points.cu"],
    hdrs = ["entry_points.h"],
    deps = [
        "//kernels/gpu/functors",
        "//kernels/gpu/functors:team",
    ],
)

cuda_library(
    name = "linker",
    srcs = ["linker.cc"],
    hdrs = ["linker.h"],
    additional_compiler_inputs = [":math_library"],
    copts = ["--embed-dir=$(BINDIR)"],
    deps = [
        ":driver",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cuda_device_library(
    name = "math_library",
    src = "math_library.cu",
)
