load("//tests:rules.bzl", "end_to_end_test")

cc_library(
    name = "installation",
    testonly = True,
    hdrs = ["installation.h"],
    data = ["//:installer"],
    deps = ["//tests/harness"],
)

end_to_end_test(
    name = "attaching",
    srcs = [
        "libgomp_test.cc",
        "real_programs_test.cc",
        "run_test.cc",
    ],
    deps = [":installation"],
)

end_to_end_test(
    name = "on_each_mpi",
    srcs = [
        "mpi_t_test.cc",
        "ways_test.cc",
    ],
    tags = ["mpi"],
    deps = [":installation"],
)

end_to_end_test(
    name = "packages",
    srcs = ["packages_test.cc"],
    data = ["//packaging:make_packages"],
    tags = [
        "all",
        "manual",
    ],
    deps = [":installation"],
)

end_to_end_test(
    name = "python",
    srcs = ["python_test.cc"],
    tags = [
        "conda",
        "manual",
    ],
)
