package(default_visibility = ["//visibility:public"])

genrule(
    name = "tables_schema",
    srcs = ["tables.fbs"],
    outs = ["tables_generated.h"],
    cmd = "flatc --cpp -o $(@D) $<",
    visibility = ["//visibility:private"],
)

cc_library(
    name = "profile",
    srcs = glob(["*.cc"]) + ["tables_generated.h"],
    hdrs = glob(["*.h"]),
    deps = [
        "//support",
        "//third_party:zstd",
    ],
)

# For tests that compile these with a sanitizer.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]) + ["tables_generated.h"],
    visibility = ["//tests:__subpackages__"],
)
