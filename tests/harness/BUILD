package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    deps = ["//third_party:boost_test"],
    alwayslink = True,
)

cc_library(
    name = "harness",
    srcs = glob(
        ["*.cc"],
        exclude = ["main.cc"],
    ),
    hdrs = glob(["*.h"]),
    copts = ["-O0"],
    deps = [
        "//aggregator/merge",
        "//support",
        "//third_party:boost_test",
    ],
)
