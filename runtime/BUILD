cc_library(
    name = "runtime",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//:__pkg__",
        "//mpit_plugin:__subpackages__",
        "//ompt_tool:__subpackages__",
        "//papi_metrics:__subpackages__",
        "//probes:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/merge",
        "//aggregator/profile",
        "//aggregator/record",
        "//aggregator/trace",
        "//support",
        "//support/system",
    ],
    alwayslink = True,
)

cc_library(
    name = "snapshot_schedule",
    hdrs = ["snapshot_schedule.h"],
    visibility = ["//tests:__subpackages__"],
)
