cc_library(
    name = "import",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/profile",
        "//reports/trace/read",
        "//reports/trace/replay",
        "//support",
    ],
)
