cc_library(
    name = "conventions",
    hdrs = ["conventions.h"],
    visibility = ["//visibility:public"],
)

cc_library(
    name = "handover",
    hdrs = [
        "clock_line.h",
        "handover.h",
    ],
    visibility = ["//aggregator/trace:__subpackages__"],
    deps = [
        "//aggregator/profile",
        "//aggregator/record:trace_notes",
    ],
)

# The part that runs inside the program.
cc_library(
    name = "trace",
    srcs = glob(["*.cc"]),
    hdrs = [
        "clock_alignment.h",
        "recording.h",
        "spill_file.h",
    ],
    visibility = [
        "//runtime:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":conventions",
        ":handover",
        "//aggregator/merge",
        "//aggregator/record",
    ],
)
