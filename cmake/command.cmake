# The stator command, and the layer that holds its parts.

include(cmake/wire.cmake)

stator_add_layer(tools STATIC tools tools/main.cc)
target_sources(stator_tools PRIVATE engine/tooling/tooling.cc)
target_include_directories(stator_tools SYSTEM PUBLIC ${STATOR_TOOL_HEADERS})
target_link_libraries(stator_tools PUBLIC stator_wire ${STATOR_TOOL_LIBRARIES})
target_compile_definitions(stator_tools PUBLIC STATOR_VERSION="${PROJECT_VERSION}")

# Little of this folder is on a hot path, and -O3 would only make the first build longer.
target_compile_options(stator_tools PRIVATE $<$<CONFIG:Release>:-O2>)

# The files behind tools/output/embedded.h.
include(cmake/chart_js.cmake)
file(GLOB embedded CONFIGURE_DEPENDS tools/lab/workloads/*.yaml tools/lab/aws/prices.yaml
     tools/lab/page/*)
file(GLOB_RECURSE inspector_page CONFIGURE_DEPENDS tools/inspector/page/*)
list(FILTER inspector_page EXCLUDE REGEX "\\.d\\.ts$")
list(APPEND embedded ${inspector_page} ${STATOR_CHART_JS})
add_custom_command(
  OUTPUT embedded.cc
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded.cc -DBASE=${PROJECT_SOURCE_DIR}/tools
          "-DFILES=${embedded}" -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${embedded} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  VERBATIM)
target_sources(stator_tools PRIVATE embedded.cc)
set_source_files_properties(embedded.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(stator_command tools/main.cc)
stator_set_options(stator_command)
stator_link_mimalloc(stator_command)
target_link_libraries(stator_command PRIVATE stator_tools)
set_target_properties(stator_command PROPERTIES OUTPUT_NAME stator)
