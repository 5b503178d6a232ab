# cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure
cmake_minimum_required(VERSION 3.20)
project(shapes C)
enable_testing()

add_executable(shapes shapes.c)

find_program(PIXINSPECT pixinspect REQUIRED)

# One CTest test for the whole suite: only then is a golden without a test noticed.
add_test(NAME golden-images
         COMMAND "${PIXINSPECT}" test -o "${CMAKE_CURRENT_BINARY_DIR}/pixinspect-out"
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(golden-images PROPERTIES ENVIRONMENT "SHAPES=$<TARGET_FILE:shapes>")

# cmake --build build --target approve
add_custom_target(approve
                  COMMAND "${PIXINSPECT}" approve --all
                          --from "${CMAKE_CURRENT_BINARY_DIR}/pixinspect-out"
                  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
