load("//tools/cc:defs.bzl", "cc_binary")

cc_binary(
    name = "scale",
    srcs = ["scale.cc"],
    deps = [
        "//api/engine:model",
        "//common_runtime/formats:checkpoint_writer",
        "//common_runtime/formats:graph_def",
        "//testing:model_files",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_binary(
    name = "serving",
    srcs = ["serving.cc"],
    linkopts = ["-ldl"],
    deps = [
        "//api/c:headers",
        "//common_runtime/formats:file",
        "//tools/command:npy",
    ],
)

cc_binary(
    name = "lists",
    srcs = ["lists.cc"],
    deps = [
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_benchmark//:benchmark",
        "@runnel_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "onednn_kernels",
    srcs = ["onednn_kernels.cc"],
    deps = [
        "//common_runtime/threads:thread_pool",
        "//framework/graph:graph_builder",
        "//framework/ops:standard_ops",
        "//kernels/onednn:onednn_device",
        "//kernels/onednn:runtime",
        "//testing:graph_text",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_benchmark//:benchmark",
        "@runnel_benchmark//:benchmark_main",
    ],
)

cc_binary(
    name = "onednn_activations",
    srcs = ["onednn_activations.cc"],
    deps = [
        "//common_runtime/threads:thread_pool",
        "//compiler/jit",
        "//framework/platform:dispatch",
        "//kernels/onednn:layer_kernels",
        "//kernels/onednn:onednn_device",
        "//kernels/onednn:runtime",
        "//testing:test_model",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_benchmark//:benchmark",
    ],
)
