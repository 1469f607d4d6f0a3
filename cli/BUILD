cc_library(
    name = "cli",
    srcs = glob([
        "**/*.cc",
        "**/*.h",
    ]),
    visibility = ["//:__pkg__"],
    deps = [
        "//aggregator/merge",
        "//aggregator/profile",
        "//aggregator/trace/otf2",
        "//papi_metrics/library",
        "//reports",
        "//reports/trace/import",
        "//reports/trace/replay",
        "//startup:libraries",
        "//support",
        "//support:progress",
        "//support/symbols",
        "//support/system",
        "//third_party:libdw",
    ],
    alwayslink = True,
)
