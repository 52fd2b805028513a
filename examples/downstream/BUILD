load("@rules_cc//cc:defs.bzl", "cc_test")
load("@runnel//tools:defs.bzl", "runnel_library")

cc_test(
    name = "custom_op",
    size = "small",
    srcs = ["custom_op.cc"],
    data = ["soft_clip.pbtxt"],
    deps = ["@runnel//api/cc:runnel"],
)

runnel_library(
    name = "energy",
    cpp_class = "downstream::Energy",
    model = "energy.pbtxt",
    shapes = {"x": [3]},
)

cc_test(
    name = "compiled_model",
    size = "small",
    srcs = ["compiled_model.cc"],
    deps = [":energy"],
)
