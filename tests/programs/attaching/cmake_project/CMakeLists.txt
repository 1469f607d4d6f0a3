cmake_minimum_required(VERSION 3.13)
project(hybrid C)
find_package(MPI REQUIRED)
find_package(OpenMP REQUIRED)
find_package(waitscope 0.1 REQUIRED)

add_executable(hybrid ../hybrid.c)
target_compile_definitions(hybrid PRIVATE WITH_MPI)
target_link_libraries(hybrid PRIVATE MPI::MPI_C OpenMP::OpenMP_C waitscope::waitscope)
