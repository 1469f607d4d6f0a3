package(default_visibility = ["//visibility:public"])

cc_library(
    name = "support",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    textual_hdrs = ["options.inc"],
    deps = ["//third_party:fmt"],
)

# For the fuzzer, which clang compiles.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]) + ["options.inc"],
    visibility = ["//tests:__subpackages__"],
)
