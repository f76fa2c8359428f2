# What scripts/release packs beside the command: python/TAG/, with the module of each wheel, and
# licenses/. The engine is compiled once for them all.
#
#   STATOR_NANOBIND  the folder of that Python package
#   STATOR_PYTHONS   a folder that holds python3.10/ and so on. Their headers serve any 64-bit Linux
#   STATOR_LIBGCC    the target's libgcc_s.so.1

# Most of an idle server's memory is its code, so the batches that are never hot are kept small.
foreach(batch commands tools_inspector_ tools_map_ tools_storage_ tools_transfer_copy_)
  set_source_files_properties(
    ${PROJECT_BINARY_DIR}/CMakeFiles/stator_tools.dir/Unity/unity_${batch}_cxx.cxx
    PROPERTIES COMPILE_OPTIONS -Os)
endforeach()

file(CONFIGURE OUTPUT module.map CONTENT "{ global: PyInit__native; local: *; };\n")
stator_find_sources(module_sources bindings/python/native)
set(nanobind_source ${STATOR_NANOBIND}/src/nb_combined.cpp)
set_source_files_properties(${nanobind_source} PROPERTIES COMPILE_OPTIONS "-w;-fno-strict-aliasing")

# add_module(TAG PYTHON_VERSION [DEFINITION...])
function(add_module tag version)
  add_library(${tag} MODULE ${module_sources} ${nanobind_source})
  stator_set_options(${tag})
  target_compile_definitions(${tag} PRIVATE NB_COMPACT_ASSERTIONS ${ARGN})
  target_compile_options(${tag} PRIVATE -O2 -fvisibility=hidden)
  target_include_directories(
    ${tag} SYSTEM PRIVATE ${STATOR_NANOBIND}/include ${STATOR_NANOBIND}/ext/robin_map/include
    ${STATOR_PYTHONS}/python${version}/include/python${version})
  # glibc unwinds a thread that Python ends with libgcc. zig's own unwinder would crash on that.
  target_link_libraries(${tag} PRIVATE stator_tools mimalloc_beside_malloc ${STATOR_LIBGCC})
  target_link_options(${tag} PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/module.map)
  set_target_properties(${tag} PROPERTIES PREFIX "" OUTPUT_NAME _native SKIP_BUILD_RPATH ON
                                          LIBRARY_OUTPUT_DIRECTORY python/${tag})
endfunction()

add_module(cp310-cp310 3.10)
add_module(cp311-cp311 3.11)
# nanobind can keep to the stable ABI from 3.12, so this serves every later Python.
add_module(cp312-abi3 3.12 Py_LIMITED_API=0x030C0000)
set_target_properties(cp312-abi3 PROPERTIES SUFFIX .abi3.so)
# nanobind counts on Python.h for this, which leaves it out under the stable ABI.
target_compile_options(cp312-abi3 PRIVATE -includecstdio)
add_custom_target(modules DEPENDS cp310-cp310 cp311-cp311 cp312-abi3)

set(licenses ${PROJECT_BINARY_DIR}/licenses)
cmake_path(GET STATOR_ZIG PARENT_PATH zig)
file(GLOB nanobind_license ${STATOR_NANOBIND}-*.dist-info/licenses/LICENSE)
stator_copy_licenses(${licenses} libdeflate mimalloc)
file(COPY_FILE /usr/share/doc/libcli11-dev/copyright ${licenses}/cli11.txt)
file(COPY_FILE /usr/share/doc/libjs-chart.js/copyright ${licenses}/chart.js.txt)
file(COPY_FILE ${zig}/LICENSE ${licenses}/zig.txt)
file(COPY_FILE ${zig}/lib/libcxx/LICENSE.TXT ${licenses}/llvm.txt)
file(COPY_FILE ${nanobind_license} ${licenses}/nanobind.txt)
# nanobind's hash table has its notice only at the head of its sources.
file(READ ${STATOR_NANOBIND}/ext/robin_map/include/tsl/robin_map.h header)
string(REGEX REPLACE "#ifndef.*" "" notice "${header}")
file(WRITE ${licenses}/robin-map.txt "${notice}")
