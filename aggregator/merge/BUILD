cc_library(
    name = "merge",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//aggregator/profile",
        "//support",
    ],
)

# For tests that compile these with a sanitizer.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    visibility = ["//tests:__subpackages__"],
)
