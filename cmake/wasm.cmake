# The engine, its wire layer, `load` and the inspector's answers as one WebAssembly module, for Node
# and for browsers. scripts/build-node fetches what this needs. The results go to bindings/node/dist/.

set(dist ${PROJECT_SOURCE_DIR}/bindings/node/dist)
add_compile_options(-fwasm-exceptions -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)

include(cmake/source_libraries.cmake)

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

stator_copy_licenses(${dist}/licenses)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/LICENSE ${dist}/licenses/emscripten.txt)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT ${dist}/licenses/musl.txt)
file(COPY_FILE ${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT ${dist}/licenses/llvm.txt)

# The playground: the inspector's page, this module and the examples in one file.
set(playground ${PROJECT_BINARY_DIR}/playground/index.html)
set(packer ${PROJECT_SOURCE_DIR}/tools/inspector/playground/pack.mjs)
file(GLOB_RECURSE page CONFIGURE_DEPENDS tools/inspector/page/* tools/inspector/playground/*)
file(GLOB examples examples/*.json)
add_custom_command(OUTPUT ${playground} COMMAND node ${packer} ${playground} ${dist} ${examples}
                   DEPENDS stator_wasm ${page} ${examples} VERBATIM)
add_custom_target(stator_playground ALL DEPENDS ${playground})
