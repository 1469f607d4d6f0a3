load("//tests:rules.bzl", "end_to_end_test")

end_to_end_test(
    name = "endings",
    deps = ["//runtime:snapshot_schedule"],
    srcs = [
        "bad_endings_test.cc",
        "faults_test.cc",
        "files_test.cc",
        "programs.h",
    ],
)

end_to_end_test(
    name = "stress",
    size = "large",
    srcs = [
        "programs.h",
        "stress_test.cc",
    ],
    tags = [
        "all",
        "manual",
    ],
)
