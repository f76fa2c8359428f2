# pip cannot install system packages, so a build that it starts first names all that are missing.

block()
  set(missing "")
  foreach(pair absl=libabsl-dev simdjson=libsimdjson-dev CLI11=libcli11-dev
               yaml-cpp=libyaml-cpp-dev ZLIB=zlib1g-dev)
    string(REPLACE "=" ";" pair ${pair})
    list(POP_FRONT pair name package)
    find_package(${name} QUIET)
    if(NOT ${name}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()

  find_package(Boost 1.81 QUIET CONFIG)
  find_package(Python QUIET COMPONENTS Interpreter Development.Module)
  find_path(XXHASH_INCLUDE_DIR xxhash.h)
  find_library(STATOR_LIBDEFLATE deflate)
  find_library(STATOR_LIBMD md)
  find_path(STATOR_ICU_HEADERS unicode/ucsdet.h)
  find_path(STATOR_CURL_HEADERS curl/curl.h)
  find_file(STATOR_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js)
  find_program(STATOR_NPM npm)
  if(NOT STATOR_CHART_JS AND NOT STATOR_NPM)
    list(APPEND missing libjs-chart.js)
  endif()
  foreach(pair Boost_FOUND=libboost1.81-dev Python_FOUND=python3-dev XXHASH_INCLUDE_DIR=libxxhash-dev
               STATOR_LIBDEFLATE=libdeflate-dev STATOR_LIBMD=libmd-dev
               STATOR_CURL_HEADERS=libcurl4-openssl-dev STATOR_ICU_HEADERS=libicu-dev)
    string(REPLACE "=" ";" pair ${pair})
    list(POP_FRONT pair found package)
    if(NOT ${found})
      list(APPEND missing ${package})
    endif()
  endforeach()

  if(missing)
    list(JOIN missing " " missing)
    message(FATAL_ERROR "Building statordb needs packages that are missing. On Debian 12:\n"
                        "  apt-get install ${missing}\n"
                        "docs/install.md has the steps for macOS.\n")
  endif()
endblock()
