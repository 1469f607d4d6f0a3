cc_library(
    name = "replay",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/profile",
        "//aggregator/trace:conventions",
        "//reports/trace/read",
        "//support",
        "//support:progress",
    ],
)
