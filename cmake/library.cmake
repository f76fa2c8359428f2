# The library, stator::stator. It needs Abseil and xxHash, and nothing else.

find_package(Threads REQUIRED)

add_library(stator STATIC)
add_library(stator::stator ALIAS stator)
target_compile_features(stator PUBLIC cxx_std_20)
target_include_directories(stator PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stator PRIVATE ${STATOR_ABSEIL} Threads::Threads ${CMAKE_DL_LIBS})

set(STATOR_LIBRARY_LAYERS core index wal txn engine)
foreach(layer IN LISTS STATOR_LIBRARY_LAYERS)
  stator_add_layer(${layer} OBJECT ${layer} engine/wire/ engine/tooling/)
  # GCC stops inlining once a unit has grown by 40%, which a unity batch soon has.
  target_compile_options(stator_${layer} PRIVATE
                         $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
  target_sources(stator PRIVATE $<TARGET_OBJECTS:stator_${layer}>)
endforeach()
