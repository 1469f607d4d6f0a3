cc_library(
    name = "reports",
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//reports/analysis",
        "//reports/export",
        "//reports/html",
        "//reports/text",
    ],
)
