cc_library(
    name = "export",
    srcs = glob(
        ["*.cc"],
        exclude = ["perfetto_trace.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["perfetto_trace.h"],
    ),
    visibility = [
        "//reports:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//reports/analysis",
        "//third_party:zlib",
    ],
)

# The one writer that reads the trace and not the analysis.
cc_library(
    name = "perfetto_trace",
    srcs = ["perfetto_trace.cc"],
    hdrs = ["perfetto_trace.h"],
    visibility = ["//cli:__pkg__"],
    deps = [
        ":export",
        "//reports/trace/replay",
    ],
)
