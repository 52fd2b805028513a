load("//tools/cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "batcher",
    srcs = ["batcher.cc"],
    hdrs = ["batcher.h"],
    visibility = ["//api/serving/protocol:__pkg__"],
    deps = [
        ":join_calls",
        ":metrics",
        ":model",
        "//api/engine:guard",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/synchronization",
        "@runnel_absl//absl/time",
    ],
)

cc_test(
    name = "batcher_test",
    size = "small",
    srcs = ["batcher_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":batcher",
        ":fake_model",
        "//testing:expect",
        "@runnel_absl//absl/synchronization",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "byte_budget",
    srcs = ["byte_budget.cc"],
    hdrs = ["byte_budget.h"],
    visibility = [
        "//api/serving/protocol:__pkg__",
        "//api/serving/transport:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status",
    ],
)

cc_test(
    name = "byte_budget_test",
    size = "small",
    srcs = ["byte_budget_test.cc"],
    deps = [
        ":byte_budget",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "fake_model",
    testonly = True,
    hdrs = ["fake_model.h"],
    visibility = ["//api/serving/protocol:__pkg__"],
    deps = [
        ":model",
        ":servable",
        "//framework/base:errors",
    ],
)

cc_library(
    name = "join_calls",
    srcs = ["join_calls.cc"],
    hdrs = ["join_calls.h"],
    deps = [
        ":model",
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    visibility = [
        "//api/serving/protocol:__pkg__",
        "//api/serving/server:__pkg__",
    ],
    deps = [
        "//api/json:quote",
        "@runnel_absl//absl/strings:str_format",
    ],
)

cc_library(
    name = "metrics",
    srcs = ["metrics.cc"],
    hdrs = ["metrics.h"],
    visibility = ["//api/serving/protocol:__pkg__"],
    deps = [
        ":model",
        "//api/json:quote",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/strings:str_format",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "metrics_test",
    size = "small",
    srcs = ["metrics_test.cc"],
    deps = [
        ":log",
        ":metrics",
        "//testing:expect",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    visibility = [
        "//api/serving/protocol:__pkg__",
        "//api/serving/server:__pkg__",
    ],
    deps = [
        "//framework/base:errors",
        "//framework/execution:run_context",
        "//framework/tensor",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "model_config",
    srcs = ["model_config.cc"],
    hdrs = ["model_config.h"],
    visibility = ["//api/serving/protocol:__pkg__"],
    deps = [
        "//framework/base:errors",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
    ],
)

cc_library(
    name = "scheduler",
    srcs = ["scheduler.cc"],
    hdrs = ["scheduler.h"],
    visibility = [
        "//api/serving/server:__pkg__",
        "//api/serving/transport:__pkg__",
    ],
    deps = [
        ":model",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status",
        "@runnel_absl//absl/synchronization",
    ],
)

cc_test(
    name = "scheduler_test",
    size = "small",
    srcs = ["scheduler_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":scheduler",
        "//testing:expect",
        "@runnel_googletest//:gtest_main",
    ],
)

cc_library(
    name = "servable",
    srcs = ["servable.cc"],
    hdrs = ["servable.h"],
    deps = [
        ":batcher",
        ":metrics",
        ":model",
        "@runnel_absl//absl/status:statusor",
    ],
)

cc_library(
    name = "version_manager",
    srcs = ["version_manager.cc"],
    hdrs = ["version_manager.h"],
    visibility = ["//api/serving/protocol:__pkg__"],
    deps = [
        ":log",
        ":model_config",
        ":servable",
        "//api/engine:guard",
        "//framework/base:errors",
        "@runnel_absl//absl/base:core_headers",
        "@runnel_absl//absl/status:statusor",
        "@runnel_absl//absl/strings",
        "@runnel_absl//absl/synchronization",
        "@runnel_absl//absl/time",
    ],
)

cc_test(
    name = "version_manager_test",
    size = "small",
    srcs = ["version_manager_test.cc"],
    tags = ["concurrency"],
    deps = [
        ":fake_model",
        ":version_manager",
        "//testing:expect",
        "@runnel_absl//absl/strings",
        "@runnel_googletest//:gtest_main",
    ],
)
