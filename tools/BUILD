cc_binary(
    name = "runnel",
    visibility = ["//visibility:public"],
    deps = ["//tools/command:main"],
)
