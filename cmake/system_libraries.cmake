# Finds the libraries that the chosen targets need, among those that are installed.
# cmake/portable_libraries.cmake sets the same variables for a release.

find_package(absl REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
set(STATOR_ABSEIL absl::strings absl::str_format absl::flat_hash_map absl::flat_hash_set absl::time)

if(STATOR_BUILD_C OR STATOR_BUILD_APP OR STATOR_BUILD_PYTHON)
  find_package(simdjson REQUIRED)
  set(STATOR_SIMDJSON simdjson::simdjson)
endif()

if(STATOR_BUILD_APP OR STATOR_BUILD_PYTHON)
  find_package(Boost 1.81 REQUIRED CONFIG)
  find_package(CLI11 REQUIRED)
  find_package(Iconv REQUIRED)
  find_package(ICU REQUIRED COMPONENTS i18n uc)
  find_package(yaml-cpp REQUIRED)
  find_package(ZLIB REQUIRED)
  find_library(STATOR_LIBDEFLATE deflate REQUIRED)
  find_library(STATOR_LIBMD md REQUIRED)
  find_path(STATOR_LIBDEFLATE_HEADERS libdeflate.h REQUIRED)
  find_path(STATOR_LIBMD_HEADERS md5.h REQUIRED)
  # Only its headers: tools/transfer/endpoint/http_client.cc loads it when it is needed.
  find_path(STATOR_CURL_HEADERS curl/curl.h REQUIRED)
  # yaml-cpp's target has had a namespace since 0.8.
  set(STATOR_TOOL_LIBRARIES Boost::headers CLI11::CLI11 Iconv::Iconv ICU::i18n ICU::uc ZLIB::ZLIB
      $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> ${STATOR_LIBDEFLATE}
      ${STATOR_LIBMD})
  set(STATOR_TOOL_HEADERS ${STATOR_CURL_HEADERS} ${STATOR_LIBDEFLATE_HEADERS}
      ${STATOR_LIBMD_HEADERS})
endif()

# Makes mimalloc a program's malloc. It is for programs only: see core/allocator.h. A sanitizer
# has to bring its own malloc, pip's builds do without, and linking replaces malloc only on Linux.
function(stator_link_mimalloc program)
  if(LINUX AND NOT STATOR_SANITIZERS AND NOT SKBUILD)
    find_package(mimalloc REQUIRED)
    # The linker would leave it out of a program whose first file does not allocate.
    target_link_libraries(${program} PRIVATE -Wl,--no-as-needed mimalloc -Wl,--as-needed)
  endif()
endfunction()
