# The toolchain file of tools/release.sh: a static program for MSOPPROF_ARCH, from the Debian packages that are unpacked
# in CMAKE_SYSROOT. The machine's own architecture is built the same way, so none of its libraries gets in.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MSOPPROF_ARCH)
set(triplet ${MSOPPROF_ARCH}-linux-gnu)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${MSOPPROF_ARCH})
set(CMAKE_C_COMPILER ${triplet}-gcc)
if(MSOPPROF_ARCH STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR env)
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${MSOPPROF_ARCH})
endif()

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${triplet}/pkgconfig")

# Debian's cross compiler looks at its own copy of glibc first, whatever the sysroot.
file(GLOB gcc_libraries "${CMAKE_SYSROOT}/usr/lib/gcc/${triplet}/*")
set(CMAKE_C_FLAGS "-isystem =/usr/include/${triplet} -isystem =/usr/include -ffunction-sections -fdata-sections")
string(APPEND CMAKE_C_FLAGS " -DMSOPPROF_STATIC")
string(APPEND CMAKE_C_FLAGS " -fstack-protector-strong \"-ffile-prefix-map=${CMAKE_SOURCE_DIR}=.\"")
# On aarch64, a fused multiply-add would change the last digit of some figures.
string(APPEND CMAKE_C_FLAGS " -ffp-contract=off")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXE_LINKER_FLAGS "-static \"-B${gcc_libraries}\" \"-B${CMAKE_SYSROOT}/usr/lib/${triplet}\"")
# Dropping what is never called also drops libarchive's need for libxml2, libacl and liblz4.
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--gc-sections,-Map=msopprof-collect.map")
set(CMAKE_C_STANDARD_LIBRARIES "-lnettle -llzma -lzstd -lbz2 -lz")
