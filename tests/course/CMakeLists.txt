# What scripts/course builds. For each assignment there is a program, course_<name>, which runs its
# stages on the student's files and on the real source for all the rest. course_demo is the stator
# command on all of the student's files. The script puts those files in work/, in the build folder.

add_compile_options(-O0)

file(READ assignments.json assignments)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS assignments.json)

# Lists the names in one object of that file.
function(course_names result)
  string(JSON count LENGTH "${assignments}" ${ARGN})
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON name MEMBER "${assignments}" ${ARGN} ${index})
    list(APPEND found ${name})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

function(course_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  stator_set_options(${name})
  target_link_libraries(${name} PRIVATE absl::strings)
  if(NOT name STREQUAL course_headers)
    target_precompile_headers(${name} REUSE_FROM course_headers)
  endif()
endfunction()

# Most of the wait after an edit would go on parsing these.
file(CONFIGURE OUTPUT headers.cc CONTENT "")
course_add_objects(course_headers ${CMAKE_CURRENT_BINARY_DIR}/headers.cc)
target_compile_options(course_headers PRIVATE -g)
target_precompile_headers(course_headers PRIVATE <txn/commit.h> <wal/log.h> <deque> <future>)

course_names(names)
foreach(name IN LISTS names)
  course_names(files ${name} files)
  list(APPEND assigned ${files})
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE real)
  course_add_objects(course_real_${name} ${real})

  list(TRANSFORM files PREPEND ${CMAKE_CURRENT_BINARY_DIR}/work/)
  set_source_files_properties(${files} PROPERTIES GENERATED ON)
  course_add_objects(course_student_${name} ${files})
  # Until every function is written, some of the given ones have no caller.
  target_compile_options(course_student_${name} PRIVATE -g -Wno-unused -Wno-unused-parameter
                                                        -Werror=return-type)
  set_target_properties(course_student_${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
endforeach()

# The rest of the engine. A layer that has an assignment's file is compiled again without it.
foreach(layer IN LISTS STATOR_LIBRARY_LAYERS)
  if(";${assigned}" MATCHES ";${layer}/")
    stator_add_layer(rest_of_${layer} OBJECT ${layer} ${assigned})
    set(layer rest_of_${layer})
  endif()
  list(APPEND rest $<TARGET_OBJECTS:stator_${layer}>)
endforeach()

stator_find_sources(stages tests/course)
stator_find_sources(models fuzz/database)
foreach(file btree_fuzzer inspection narration samples)
  list(APPEND models ${PROJECT_SOURCE_DIR}/fuzz/${file}.cc)
endforeach()
set_source_files_properties(${models} PROPERTIES UNITY_GROUP models)
course_add_objects(course_stages ${stages} ${models})

add_executable(course_demo ${PROJECT_SOURCE_DIR}/tools/main.cc ${rest})
stator_set_options(course_demo)
target_link_libraries(course_demo PRIVATE stator_tools)

foreach(name IN LISTS names)
  set(others ${names})
  list(REMOVE_ITEM others ${name})
  list(TRANSFORM others PREPEND course_real_)
  add_executable(course_${name} ${rest})
  target_link_libraries(course_${name} PRIVATE course_stages course_student_${name} ${others}
                        $<TARGET_PROPERTY:stator,LINK_LIBRARIES>)
  target_link_libraries(course_demo PRIVATE course_student_${name})
endforeach()
