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
