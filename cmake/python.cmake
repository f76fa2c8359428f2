# The Python package, statordb. It can be imported from <build>/python, and pyproject.toml makes a
# wheel of the install component `python`.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/statordb)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS bindings/python/statordb/*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

block()
  set(CMAKE_UNITY_BUILD OFF)  # For nanobind's own sources.
  stator_find_sources(sources bindings/python/native)
  nanobind_add_module(statordb NB_SUPPRESS_WARNINGS ${sources})
endblock()
stator_set_options(statordb)
target_link_libraries(statordb PRIVATE stator_tools)
target_link_options(statordb PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(statordb PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  # Such a wheel is for this machine, whose libraries it loads. scripts/release makes portable ones.
  set_target_properties(statordb stator_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS statordb LIBRARY DESTINATION statordb COMPONENT python)
  install(TARGETS stator_command RUNTIME DESTINATION statordb/bin COMPONENT python)
  # pip builds in a new temporary folder each time. Its name stays out of the code, which can then
  # be cached.
  foreach(layer IN LISTS STATOR_LIBRARY_LAYERS ITEMS wire tools command)
    target_compile_options(stator_${layer} PRIVATE -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  endforeach()
endif()
