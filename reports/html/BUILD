cc_library(
    name = "html",
    srcs = glob(["*.cc"]) + ["//reports/html/page:bundle.cc"],
    hdrs = glob(["*.h"]),
    visibility = [
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//reports/analysis",
        "//reports/export",
        "//support",
    ],
)
