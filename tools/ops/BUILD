load("//tools/cc:defs.bzl", "cc_binary", "cc_library")

cc_library(
    name = "probe",
    testonly = True,
    srcs = ["probe.cc"],
    hdrs = ["probe.h"],
    visibility = ["//compiler/jit:__pkg__"],
    deps = [
        "//common_runtime/legalize",
        "//common_runtime/legalize:xla_graph_ops",
        "//compiler/lowering:all_rules",
        "//framework/graph",
        "//framework/graph:function",
        "//framework/graph:graph_builder",
        "//framework/graph:op_def",
        "//framework/graph:resolve",
        "//framework/ops:standard_ops",
        "//framework/tensor:data_type",
        "//kernels/cpu:cpu_device",
        "//kernels/gpu:gpu_accelerator",
        "//kernels/gpu/simulator:simulated_platform",
    ],
)

cc_binary(
    name = "list_ops",
    srcs = ["list_ops.cc"],
    deps = [
        ":probe",
        "//framework/ops:addons",
        "//framework/ops:standard_ops",
        "@runnel_nlohmann_json",
    ],
)
