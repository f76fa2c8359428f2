# The engine, its wire layer, `load` and the inspector's answers as one WebAssembly module, for Node
# and for browsers. scripts/build-node fetches what this needs. The results go to bindings/node/dist/.

set(sources ${PROJECT_SOURCE_DIR}/build/sources)
set(dist ${PROJECT_SOURCE_DIR}/bindings/node/dist)
enable_language(C)
add_compile_options(-fwasm-exceptions -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)

# Boost and xxHash are only headers, so the system's serve. The rest of /usr/include must stay out.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include ${dist})
foreach(name boost xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()
file(CONFIGURE OUTPUT include/config.h CONTENT "// libmd includes this, and needs nothing of it.\n")

# Of the other libraries, only the files that are used. Their own builds would take minutes.
add_library(stator_libraries STATIC)
function(add_library_sources folder)
  list(TRANSFORM ARGN PREPEND ${sources}/${folder}/)
  file(GLOB found ${ARGN})
  list(FILTER found EXCLUDE REGEX "test|benchmark")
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

# bindings/node/native/host.cc stands in for what is left out here.
add_executable(stator_wasm engine/tooling/tooling.cc tools/storage/step_text.cc)
foreach(folder core index wal txn engine tools/formats tools/output tools/transfer
               tools/map tools/inspector bindings/node/native)
  stator_find_sources(found ${folder} core/heap.cc wal/posix/ engine/tooling/ tools/transfer/copy/
                      tools/transfer/export/ "tools/transfer/import/(import_command|remote)"
                      "tools/transfer/endpoint/(endpoint_flags|http_client)")
  target_sources(stator_wasm PRIVATE ${found})
endforeach()
stator_set_options(stator_wasm)
target_link_libraries(stator_wasm PRIVATE stator_libraries)
target_link_options(
  stator_wasm PRIVATE -fwasm-exceptions --no-entry -lnodefs.js -sMODULARIZE
  -sEXPORT_NAME=createStator -sENVIRONMENT=node,web,worker -sDYNAMIC_EXECUTION=0
  -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
  -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
  -Wl,--stack-first -sMIN_SAFARI_VERSION=150200)
set_target_properties(stator_wasm PROPERTIES OUTPUT_NAME stator RUNTIME_OUTPUT_DIRECTORY ${dist})

# Boost's licence asks for no notice.
file(MAKE_DIRECTORY ${dist}/licenses)
foreach(library abseil icu libmd simdjson yaml-cpp zlib)
  file(COPY_FILE ${sources}/${library}/debian/copyright ${dist}/licenses/${library}.txt)
endforeach()
file(COPY_FILE /usr/share/doc/libxxhash-dev/copyright ${dist}/licenses/xxhash.txt)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/LICENSE ${dist}/licenses/emscripten.txt)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT ${dist}/licenses/musl.txt)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT ${dist}/licenses/llvm.txt)
file(COPY_FILE LICENSE ${dist}/licenses/stator.txt)

# The playground: the inspector's page, this module and the examples in one file.
set(playground ${PROJECT_BINARY_DIR}/playground/index.html)
set(packer ${PROJECT_SOURCE_DIR}/tools/inspector/playground/pack.mjs)
file(GLOB_RECURSE page CONFIGURE_DEPENDS tools/inspector/page/* tools/inspector/playground/*)
file(GLOB examples examples/*.json)
add_custom_command(OUTPUT ${playground} COMMAND node ${packer} ${playground} ${dist} ${examples}
                   DEPENDS stator_wasm ${page} ${examples} VERBATIM)
add_custom_target(stator_playground ALL DEPENDS ${playground})
