# The toolchain of scripts/release: Clang and a static libc++, for any target that zig has the
# headers of. Set STATOR_ZIG to the program, and STATOR_ZIG_TARGET to a name such as
# aarch64-linux-gnu.2.28, whose last part is the oldest glibc that the result will run on.

set(CMAKE_SYSTEM_NAME Linux)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${STATOR_ZIG_TARGET})
set(CMAKE_C_COMPILER ${STATOR_ZIG} cc -target ${STATOR_ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${STATOR_ZIG} c++ -target ${STATOR_ZIG_TARGET})
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES STATOR_ZIG STATOR_ZIG_TARGET)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

# Unless it is told otherwise, zig adds debug information, and a sanitizer where it does not optimise.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined -ffunction-sections -fdata-sections")
endforeach()
