# For scripts/release, in place of cmake/system_libraries.cmake: every library is compiled in, so
# the results need only glibc.

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(-s LINKER:--gc-sections)

include(cmake/source_libraries.cmake)
set(STATOR_ABSEIL stator_libraries)
set(STATOR_SIMDJSON stator_libraries)
set(STATOR_TOOL_LIBRARIES stator_libraries)

add_library_sources(zlib deflate.c trees.c)
add_library_sources(libdeflate/lib *.c */cpu_features.c)
target_include_directories(stator_libraries SYSTEM PUBLIC ${sources}/libdeflate)
# This simdjson's AVX-512 code is older than Clang's rules for it.
target_compile_definitions(stator_libraries PUBLIC SIMDJSON_IMPLEMENTATION_ICELAKE=0)

# zig's runtime lacks what __builtin_cpu_supports reads. GCC's licence asks for no notice of it.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  file(GLOB libgcc /usr/lib/gcc/x86_64-linux-gnu/*/libgcc.a)
  target_link_libraries(stator_libraries INTERFACE ${libgcc})
endif()

# Only the headers of these are used, so the system's serve.
file(GLOB headers /usr/include/CLI /usr/include/*-linux-gnu/curl)
foreach(folder IN LISTS headers)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()

# mimalloc, twice: a program's replaces malloc, and a Python module's holds only the engine's data.
# As C++, it throws std::bad_alloc where as C it would abort.
set_source_files_properties(${sources}/mimalloc/src/static.c PROPERTIES LANGUAGE CXX)
foreach(target mimalloc_as_malloc mimalloc_beside_malloc)
  add_library(${target} OBJECT ${sources}/mimalloc/src/static.c)
  target_include_directories(${target} PRIVATE ${sources}/mimalloc/include)
  target_compile_options(${target} PRIVATE -w)
endforeach()
target_compile_definitions(mimalloc_as_malloc PRIVATE MI_MALLOC_OVERRIDE)
target_compile_options(mimalloc_as_malloc PRIVATE -ftls-model=initial-exec -fno-builtin-malloc)
set_source_files_properties(core/heap.cc PROPERTIES COMPILE_DEFINITIONS STATOR_HAS_OWN_MIMALLOC)

function(stator_link_mimalloc program)
  target_link_libraries(${program} PRIVATE mimalloc_as_malloc)
endfunction()

# What tests/CMakeLists.txt looks for. RapidCheck is not compiled, so properties_test cannot be.
if(STATOR_BUILD_TESTS)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
  foreach(target gtest gmock gmock_main)
    target_compile_options(${target} PRIVATE -O0 -w)
  endforeach()
  target_sources(gmock_main PRIVATE $<TARGET_OBJECTS:mimalloc_beside_malloc>)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/gtest-config.cmake
       ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/rapidcheck-config.cmake)
endif()
