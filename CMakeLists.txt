cmake_minimum_required(VERSION 3.25)
project(stator VERSION 0.2.0 LANGUAGES CXX)

option(STATOR_BUILD_APP "Build the stator command" ${PROJECT_IS_TOP_LEVEL})
option(STATOR_BUILD_C "Build the shared library for C" ${PROJECT_IS_TOP_LEVEL})
option(STATOR_BUILD_PYTHON "Build the Python package, and the command with it" OFF)
option(STATOR_BUILD_TESTS "Build the tests" OFF)
option(STATOR_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(STATOR_BUILD_TOUR "Build the programs of docs/tour" OFF)
option(STATOR_BUILD_COURSE "Prepare the programs that scripts/course builds" OFF)
option(STATOR_BUILD_FUZZERS "Build the fuzzers, which need Clang" OFF)
set(STATOR_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

include(cmake/layer.cmake)
if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
  return()
endif()

if(STATOR_ZIG_TARGET)
  include(cmake/portable_libraries.cmake)
else()
  include(cmake/system_libraries.cmake)
endif()

include(cmake/library.cmake)

if(STATOR_BUILD_C)
  include(cmake/c_library.cmake)
endif()

if(STATOR_BUILD_APP OR STATOR_BUILD_PYTHON)
  include(cmake/command.cmake)
endif()

if(STATOR_BUILD_PYTHON)
  include(cmake/python.cmake)
endif()

if(STATOR_ZIG_TARGET)
  include(cmake/portable_package.cmake)
else()
  include(cmake/install.cmake)
endif()

if(STATOR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(STATOR_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()

if(STATOR_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()

if(STATOR_BUILD_TOUR)
  add_subdirectory(docs/tour/programs)
endif()

if(STATOR_BUILD_COURSE)
  add_subdirectory(tests/course EXCLUDE_FROM_ALL)
endif()
