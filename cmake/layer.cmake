# What the targets of this project have in common.

if(STATOR_SANITIZERS)
  add_compile_options(-fsanitize=${STATOR_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # This check opens a pipe, so it reports a false error in a test that uses up all descriptors.
  add_compile_options(-fno-sanitize=vptr)
  add_link_options(-fsanitize=${STATOR_SANITIZERS})
endif()

# A unity build compiles this many files as one. Headers are then parsed once a batch, which is
# several times faster, and the compiler can inline across the files.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

# Sets what every target of ours is compiled with. Internal headers are named from the root.
function(stator_set_options target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # GCC guesses wrong inside std::optional, absl::InlinedVector and std::string's operator+.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
                                           $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Abseil is some thirty shared libraries, and loading the unused ones would slow every start.
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endfunction()

# Lists the sources under a folder, which is named from the root.
function(stator_find_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles one folder as the library stator_<folder>, of the kind OBJECT or STATIC.
function(stator_add_layer folder kind)
  stator_find_sources(sources ${folder})
  list(FILTER sources EXCLUDE REGEX "/(main|c_abi)\\.cc$")  # Each has a target of its own.
  add_library(stator_${folder} ${kind} ${sources})
  stator_set_options(stator_${folder})
  target_include_directories(stator_${folder} SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
  target_link_libraries(stator_${folder} PRIVATE absl::strings)
  set_target_properties(stator_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Without this, position-independent code may not inline one of our functions into another.
  target_compile_options(stator_${folder} PRIVATE -fno-semantic-interposition)
endfunction()

# Makes mimalloc a program's malloc. It is for programs only: see core/allocator.h. A sanitizer
# has to bring its own malloc, and the program in a wheel must run where there is no mimalloc.
function(stator_link_mimalloc program)
  if(NOT STATOR_SANITIZERS AND NOT SKBUILD)
    find_package(mimalloc REQUIRED)
    # The linker would leave it out of a program whose first file does not allocate.
    target_link_libraries(${program} PRIVATE -Wl,--no-as-needed mimalloc -Wl,--as-needed)
  endif()
endfunction()
