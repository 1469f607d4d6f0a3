# Runs in the command, so OTF2 never enters the program.
cc_library(
    name = "otf2",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//cli:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//aggregator/trace:conventions",
        "//aggregator/trace:handover",
        "//third_party:otf2",
    ],
)
