# cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure
cmake_minimum_required(VERSION 3.20)
project(gradient CXX)
enable_testing()

find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PIXINSPECT REQUIRED IMPORTED_TARGET pixinspect)

add_executable(test_gradient test_gradient.cpp)
target_link_libraries(test_gradient GTest::gtest_main PkgConfig::PIXINSPECT)
# CTest runs in the build folder, while the goldens stay with the source.
target_compile_definitions(test_gradient PRIVATE GOLDENS="${CMAKE_CURRENT_SOURCE_DIR}/goldens")

add_test(NAME gradient COMMAND test_gradient)
# The tests of every subdirectory then leave their failures in one folder.
set_tests_properties(gradient PROPERTIES
                     ENVIRONMENT "PIXINSPECT_FAILURES=${CMAKE_BINARY_DIR}/pixinspect-failures")
