load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")
load("//tools:defs.bzl", "runnel_library")

# The tests then pass on any machine.
OLDEST_CPU = select({
    "@platforms//cpu:aarch64": "aarch64",
    "//conditions:default": "x86-64",
})

filegroup(
    name = "smoother_model",
    srcs = glob(["smoother/**"]),
)

cc_binary(
    name = "smooth",
    srcs = ["smooth.cc"],
    data = [":smoother_model"],
    deps = ["//api/cc:runnel"],
)

cc_test(
    name = "examples_test",
    size = "small",
    srcs = ["examples_test.cc"],
    data = [
        ":force_c",
        ":smooth",
        ":smooth_c",
        "//tools:runnel",
    ],
    deps = [
        "//testing:shell",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_binary(
    name = "smooth_c",
    srcs = ["smooth.c"],
    data = [":smoother_model"],
    deps = [
        "//api/c:c_api",
        "//api/c:headers",
    ],
)

runnel_library(
    name = "compiled_smoother",
    cpp_class = "examples::Smoother",
    cpu = OLDEST_CPU,
    model = ":smoother_model",
    shapes = [
        {"series": [3]},
        {"series": [4]},
    ],
)

cc_test(
    name = "compiled_smoother_use_test",
    size = "small",
    srcs = ["compiled_smoother_use_test.cc"],
    deps = [
        ":compiled_smoother",
        "@runnel_googletest//:gtest_main",
    ],
)

filegroup(
    name = "force_model",
    srcs = glob(["force/**"]),
)

# The manual's lines are the program, so the two cannot drift apart.
genrule(
    name = "force_lines",
    srcs = ["//:docs/jax.md"],
    outs = ["force_lines.inc"],
    cmd = "sed -n '/^```c$$/,/^```$$/{/^```/d;p}' $< > $@",
)

cc_binary(
    name = "force_c",
    srcs = [
        "force.c",
        ":force_lines",
    ],
    data = [":force_model"],
    deps = [
        "//api/c:c_api",
        "//api/c:headers",
    ],
)

runnel_library(
    name = "compiled_force",
    cpp_class = "examples::Force",
    cpu = OLDEST_CPU,
    model = ":force_model",
    shapes = [{"args_tf_0": [3]}],
)

cc_test(
    name = "compiled_force_use_test",
    size = "small",
    srcs = ["compiled_force_use_test.cc"],
    deps = [
        ":compiled_force",
        "@runnel_googletest//:gtest_main",
    ],
)
