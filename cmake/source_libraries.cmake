# stator_libraries: what Stator depends on, compiled from Debian's source packages, for a target
# that has no packages of its own. need_sources in scripts/setup.sh unpacks them.

enable_language(C)
set(sources ${PROJECT_SOURCE_DIR}/build/sources)

# Boost and xxHash are only headers, so the system's serve. The rest of /usr/include must stay out.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(name boost xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
file(CONFIGURE OUTPUT include/config.h CONTENT "// libmd includes this, and needs nothing of it.\n")

# Of the other libraries, only the files that are used. Their own builds would take minutes.
add_library(stator_libraries STATIC)
function(add_library_sources folder)
  list(TRANSFORM ARGN PREPEND ${sources}/${folder}/)
  file(GLOB found ${ARGN})
  list(FILTER found EXCLUDE REGEX "(test|benchmark|print_hash_of)[^/]*$")
  target_sources(stator_libraries PRIVATE ${found})
  if(folder MATCHES "^(yaml-cpp|icu)|strings$|str_format$")
    string(MAKE_C_IDENTIFIER ${folder} batch)
    set_source_files_properties(${found} PROPERTIES UNITY_GROUP ${batch})
  endif()
endfunction()
add_library_sources(abseil/absl/strings ascii.cc charconv.cc escaping.cc match.cc numbers.cc
                    str_cat.cc str_replace.cc str_split.cc string_view.cc)
add_library_sources(abseil/absl/strings/internal/str_format *.cc)
add_library_sources(abseil/absl strings/internal/charconv_*.cc strings/internal/escaping.cc
                    strings/internal/memutil.cc strings/internal/utf8.cc numeric/int128.cc
                    base/internal/raw_logging.cc base/internal/throw_delegate.cc
                    container/internal/raw_hash_set.cc hash/internal/*.cc
                    time/duration.cc time/format.cc time/time.cc time/internal/cctz/src/*.cc)
add_library_sources(icu/source/i18n csdetect.cpp csmatch.cpp csr*.cpp inputext.cpp ucsdet.cpp
                    ucln_in.cpp)
add_library_sources(icu/source/common cmemory.cpp cstring.cpp uarrsort.cpp ucln_cmn.cpp umutex.cpp
                    ucnv.cpp uobject.cpp)
add_library_sources(libmd/src md5.c)
add_library_sources(simdjson/singleheader simdjson.cpp)
add_library_sources(yaml-cpp/src directives.cpp exceptions.cpp exp.cpp null.cpp parser.cpp
                    regex_yaml.cpp scan*.cpp simplekey.cpp singledocparser.cpp stream.cpp tag.cpp
                    depthguard.cpp)
add_library_sources(zlib adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
target_include_directories(
  stator_libraries SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/include ${sources}/abseil
  ${sources}/icu/source/common ${sources}/icu/source/i18n ${sources}/libmd/include
  ${sources}/simdjson/singleheader ${sources}/yaml-cpp/include ${sources}/zlib)
target_compile_features(stator_libraries PUBLIC cxx_std_20)
target_compile_definitions(stator_libraries PUBLIC U_STATIC_IMPLEMENTATION
                           PRIVATE U_COMMON_IMPLEMENTATION U_I18N_IMPLEMENTATION)
target_compile_options(stator_libraries PRIVATE -w)
set_target_properties(stator_libraries PROPERTIES UNITY_BUILD_MODE GROUP)

# Gathers the notices of Stator, of these libraries, and of any other source packages that are
# named. Boost's licence asks for none.
function(stator_copy_licenses folder)
  file(MAKE_DIRECTORY ${folder})
  foreach(library abseil icu libmd simdjson yaml-cpp zlib ${ARGN})
    file(COPY_FILE ${sources}/${library}/debian/copyright ${folder}/${library}.txt)
  endforeach()
  file(COPY_FILE /usr/share/doc/libxxhash-dev/copyright ${folder}/xxhash.txt)
  file(COPY_FILE ${PROJECT_SOURCE_DIR}/LICENSE ${folder}/stator.txt)
endfunction()
