cc_library(
    name = "record",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//aggregator:__subpackages__",
        "//mpit_plugin:__subpackages__",
        "//ompt_tool:__subpackages__",
        "//papi_metrics:__subpackages__",
        "//probes:__subpackages__",
        "//runtime:__pkg__",
        "//tests:__subpackages__",
        "//tools:__subpackages__",
    ],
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
