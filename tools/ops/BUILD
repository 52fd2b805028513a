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
        "//framework:data_type",
        "//framework:function",
        "//framework:graph",
        "//framework:graph_builder",
        "//framework:op_def",
        "//framework:resolve",
        "//framework/ops:standard_ops",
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
