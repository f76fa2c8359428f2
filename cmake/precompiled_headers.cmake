# Parses the common headers once, not once for each batch, which shortens the builds that only test.
# They name this file as CMAKE_PROJECT_stator_INCLUDE. The release build's product code goes
# without, so that a missing #include is still found.

# The first of the targets precompiles the headers for all.
function(stator_share_headers headers owner)
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${owner} PRIVATE ${headers})
  foreach(target IN LISTS ARGN)
    if(TARGET ${target})
      target_precompile_headers(${target} REUSE_FROM ${owner})
    endif()
  endforeach()
endfunction()

function(stator_precompile_headers)
  set(headers algorithm atomic chrono deque filesystem fstream functional future iostream map memory
              mutex optional random set shared_mutex span string thread variant vector
              absl/container/flat_hash_map.h absl/container/inlined_vector.h absl/strings/str_cat.h
              absl/strings/str_format.h absl/strings/str_join.h absl/strings/str_split.h
              absl/time/time.h)
  if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
    list(TRANSFORM STATOR_LIBRARY_LAYERS PREPEND stator_ OUTPUT_VARIABLE layers)
    stator_share_headers("${headers}" ${layers} stator_wire stator_tools)
  endif()
  if(STATOR_BUILD_TESTS)
    get_directory_property(tests DIRECTORY tests BUILDSYSTEM_TARGETS)
    list(FILTER tests INCLUDE REGEX "_test$")
    stator_share_headers("${headers};gmock/gmock.h" ${tests})
  endif()
endfunction()

cmake_language(DEFER CALL stator_precompile_headers)
