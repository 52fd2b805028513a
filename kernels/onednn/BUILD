cc_library(
    name = "layer_kernels",
    srcs = ["layer_kernels.cc"],
    hdrs = ["layer_kernels.h"],
    deps = [
        ":runtime",
        "//framework:graph",
        "//framework:kernel_registry",
        "//framework/ops:epilogue_ops",
        "//kernels/cpu/simd:reduce_loops",
    ],
)

cc_library(
    name = "onednn_device",
    srcs = ["onednn_device.cc"],
    hdrs = ["onednn_device.h"],
    visibility = ["//api/engine:__pkg__"],
    deps = [
        ":layer_kernels",
        ":onednn_engine",
        "//framework:device",
        "//kernels/cpu:contraction_kernels",
    ],
)

cc_library(
    name = "onednn_engine",
    srcs = ["onednn_engine.cc"],
    hdrs = ["onednn_engine.h"],
    deps = [
        ":runtime",
        "//framework:errors",
        "//kernels/contraction",
        "//kernels/cpu:elementwise_kernels",
    ],
)

cc_library(
    name = "runtime",
    srcs = ["runtime.cc"],
    hdrs = ["runtime.h"],
    deps = [
        "//framework:errors",
        "//framework:parallel",
        "//framework:tensor",
        "//framework/ops:window",
        "@com_google_absl//absl/functional:function_ref",
        "@com_google_absl//absl/status",
        "@onednn",
    ],
)
