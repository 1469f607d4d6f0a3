cc_library(
    name = "text",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = [
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/trace:conventions",
        "//reports/analysis",
    ],
)
