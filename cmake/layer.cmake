# What the targets of this project have in common.

if(STATOR_SANITIZERS)
  add_compile_options(-fsanitize=${STATOR_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # This check opens a pipe, so it reports a false error in a test that uses up all descriptors.
  add_compile_options(-fno-sanitize=vptr)
  add_link_options(-fsanitize=${STATOR_SANITIZERS})
endif()

# Sets what every target of ours is compiled with. Internal headers are named from the root.
function(stator_set_options target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # GCC guesses wrong inside std::optional, absl::InlinedVector and std::string's operator+.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
                                           $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD_MODE GROUP)
  # Abseil is some thirty shared libraries, and loading the unused ones would slow every start.
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endfunction()

# Lists the sources under a folder, which is named from the root, but for those under the others
# that are named.
#
# A unity build compiles the files of a batch as one. Headers are then parsed once a batch, which is
# several times faster, and the compiler can inline across the files. A batch is a folder of the
# second level, or of the third in the two largest, so that a new file rebuilds only its neighbours.
function(stator_find_sources result folder)
  file(GLOB_RECURSE found RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  foreach(left_out IN LISTS ARGN)
    list(FILTER found EXCLUDE REGEX "^${left_out}")
  endforeach()
  foreach(source IN LISTS found)
    string(REGEX MATCH "^(tests/)?(engine/ops/|tools/transfer/|[^/]+/)([^/]+/)?" batch ${source})
    if(source MATCHES "^tools/.*_(commands?|flags)\\.cc$")
      set(batch commands)  # These include CLI11, which is slow to compile.
    endif()
    string(MAKE_C_IDENTIFIER ${batch} batch)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
  list(TRANSFORM found PREPEND ${PROJECT_SOURCE_DIR}/)
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Compiles a folder as the library stator_<name>, of the kind OBJECT or STATIC. Further arguments
# are what to leave out.
function(stator_add_layer name kind folder)
  stator_find_sources(sources ${folder} ${ARGN})
  add_library(stator_${name} ${kind} ${sources})
  stator_set_options(stator_${name})
  target_include_directories(stator_${name} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_link_libraries(stator_${name} PRIVATE ${STATOR_ABSEIL})
  set_target_properties(stator_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Without this, position-independent code may not inline one of our functions into another.
  target_compile_options(stator_${name} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endfunction()
