#!/usr/bin/env bash
# samples/hip-saxpy, compiled for an AMD GPU by the distribution's HIP. It is not run: the double traces a script.
# shellcheck source=../../lib/harness.sh
source "$(dirname "$0")/../../lib/harness.sh"
# shellcheck source=../../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../../lib/gpu.sh
source "$ROOT/tests/lib/gpu.sh"

setup_file() {
    install_package
}

# CMake expects ROCm's own layout, which a distribution's packages lack; hipcc knows where their parts are.
configure_with_hipcc() {
    local words flags
    read -ra words < <(HIPCC_VERBOSE=1 hipcc --offload-arch=gfx90a -x hip -E /dev/null -o /dev/null | grep hipcc-cmd)
    flags=$(printf '%s\n' "${words[@]//\"/}" | grep -E '^--(hip-version|rocm-path|hip-device-lib-path)=' | xargs)
    write rocm/lib/cmake/hip-lang/hip-lang-config.cmake <<'CMAKE'
if(NOT TARGET hip-lang::device)
  add_library(hip-lang::device INTERFACE IMPORTED)
  target_link_libraries(hip-lang::device INTERFACE amdhip64)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
CMAKE
    configure "-DCMAKE_HIP_COMPILER=${words[1]}" "-DCMAKE_HIP_FLAGS=$flags" -DCMAKE_HIP_ARCHITECTURES=gfx90a \
        "-DCMAKE_HIP_COMPILER_ROCM_ROOT=$PWD/project/rocm"
}

test_a_hip_target_is_traced_with_rocprofv3() {
    cp -r "$ROOT/samples/hip-saxpy" project
    sed -i 's/ PASS_REGEX "correct"//' project/CMakeLists.txt
    announce 'kernel '{1,2}'0000 4000 1 0 64 64 saxpy_strided(float)' 'kernel '{3,4}'0000 1000 1 0 64 64 saxpy_coalesced(float)'
    write bin/rocprofv3 <<SCRIPT
#!/usr/bin/env bash
echo "\$*" >>'$PWD/calls'
((\$# > 2)) || exec '$ROCPROFV3_DOUBLE' "\$@"
exec '$ROCPROFV3_DOUBLE' "\${@:1:\$#-2}" '$PWD/app'
SCRIPT
    configure_with_hipcc
    PATH=$PWD/project/bin:$PATH build_target profile
    grep -qa 'amdhsa--gfx90a' build/saxpy
    assert_contains calls "-- $PWD/build/saxpy strided"
    assert_manifest strided .backend rocprofv3
    assert_json build/profiles/strided/summary.json '[.kernels[].launches[].duration_us]' '[4]'
    assert_json build/profiles/index.json '[.cases[].name]' '["coalesced","strided"]'
}

run_tests "$@"
