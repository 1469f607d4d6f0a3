cc_library(
    name = "export",
    srcs = glob(["**/*.cc"]),
    hdrs = glob(["**/*.h"]),
    visibility = [
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//reports/analysis",
        "//reports/trace/replay",
        "//third_party:zlib",
    ],
)
