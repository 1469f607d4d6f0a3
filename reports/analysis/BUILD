cc_library(
    name = "analysis",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = [
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/profile",
        "//support",
        "//support:progress",
        "//support/symbols",
    ],
)
