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
    ],
    deps = [
        "//aggregator/profile",
        "//support",
    ],
)

# For the command, which turns the notes into OTF2.
cc_library(
    name = "trace_notes",
    hdrs = ["trace_notes.h"],
    visibility = ["//aggregator:__subpackages__"],
    deps = ["//support"],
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
