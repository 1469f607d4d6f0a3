load("//tests:rules.bzl", "unit_test")

cc_library(
    name = "synthetic",
    testonly = True,
    srcs = [
        "profile_maker.cc",
        "synthetic_job.cc",
    ],
    hdrs = [
        "profile_maker.h",
        "synthetic_job.h",
    ],
    visibility = ["//visibility:public"],
    deps = ["//aggregator/profile"],
)

cc_binary(
    name = "synthesize",
    testonly = True,
    srcs = ["synthesize.cc"],
    visibility = ["//visibility:public"],
    deps = [":synthetic"],
)

unit_test(
    name = "reports_test",
    srcs = glob(["*_test.cc"]),
    data = ["//:product"],
    deps = [
        ":synthetic",
        "//reports",
        "//tests/harness",
    ],
)
