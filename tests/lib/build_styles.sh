# shellcheck shell=bash
# One project with a kernel in every style of build. Source it after project.sh.

write_styles_project() {
    local name
    for name in in_static in_shared in_object in_module in_legacy; do
        write_kernel "kernels/$name.asc" "$name"
    done
    mv project/kernels/in_static.{asc,cpp}
    write_kernel kernels/generated.in generated
    write main.asc <<'SOURCE'
extern "C" int in_static(int), in_shared(int), in_object(int), in_legacy(int), generated(int);
int main(int count, char **)
{
    return in_static(count) + in_shared(count) + in_object(count) + in_legacy(count) + generated(count) + FROM_TOOLCHAIN;
}
SOURCE
    echo 'add_compile_definitions(FROM_TOOLCHAIN=0)' | write toolchain.cmake
    write kernels/CMakeLists.txt <<'CMAKE'
add_compile_options(-O2)
add_library(in_static STATIC in_static.cpp)
set_source_files_properties(in_static.cpp PROPERTIES LANGUAGE ASC COMPILE_OPTIONS -fno-inline)
add_library(in_shared SHARED in_shared.asc)
add_library(Kernels::shared ALIAS in_shared)
add_library(in_object OBJECT in_object.asc)
add_library(in_module MODULE in_module.asc)
add_custom_command(OUTPUT generated.asc COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/generated.in
                   generated.asc DEPENDS generated.in VERBATIM)
add_library(generated STATIC ${CMAKE_CURRENT_BINARY_DIR}/generated.asc)
target_link_libraries(in_static PRIVATE generated)
if(LEGACY)
  include($ENV{ASCEND_HOME_PATH}/legacy/ascendc.cmake)
  ascendc_library(in_legacy STATIC in_legacy.asc)
  ascendc_compile_options(in_legacy PRIVATE -O2)
else()
  add_library(in_legacy STATIC in_legacy.asc)
endif()
CMAKE
    new_project 'ASC CXX' <<'CMAKE'
set(CMAKE_ASC_FLAGS "-Wall")
set(CMAKE_EXE_LINKER_FLAGS "-s")
set(CMAKE_SKIP_RPATH ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_SOURCE_DIR}/output>)
add_executable(demo main.asc)
msopprof_collect(demo DEPENDS in_module)
add_subdirectory(kernels)
target_sources(demo PRIVATE $<TARGET_OBJECTS:in_object>)
target_link_libraries(demo PRIVATE in_static in_legacy $<$<CONFIG:Release>:Kernels::shared>)
CMAKE
}

# check_styles LEGACY: ON to build one of the kernels with the legacy function.
check_styles() {
    local results=$BINARY/profiles nested=$BINARY/_msopprof/nested before
    [[ $GENERATOR != *Multi* ]] || results+=/Release nested=$BINARY/_msopprof/Release/nested
    use_double
    write_styles_project
    configure "-DLEGACY=$1" "-DCMAKE_TOOLCHAIN_FILE=$PWD/project/toolchain.cmake" \
        "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$PWD/$BINARY/bin"
    build_target all
    local own=("$(find "$BINARY/bin" -name demo)" project/output/libin_{shared,module}.so)
    before=$(sha256sum "${own[@]}")

    build_target profile
    assert_equal "$(sha256sum "${own[@]}")" "$before"
    assert_equal "$(count_images "${own[@]}")" '0 of 7'
    local rebuilt manifest=$results/demo/collection_manifest.json
    mapfile -t rebuilt < <(find "$nested" -type f \( -name demo -o -name '*.so' \))
    assert_equal "$(count_images "${rebuilt[@]}")" '7 of 7'
    assert_json "$manifest" .backend msprof
    assert_json "$manifest" .build_provenance.debug_build.code_matches true
    assert_json "$manifest" '.blocks.source.status | IN("ok", "aliased")' true
    assert_json "$manifest" '.build_provenance.compile_commands | map(select(.file | endswith("in_static.cpp")))
        | map([.language, (.command | test("-O2 .*-fno-inline"))])' '[["ASC",true]]'
    assert_json "$manifest" '.build_provenance | (.compile_commands + .sub_builds | length)' 7
    assert_json "$manifest" '.build_provenance.compilers[0].version' 'stand-in bisheng 0.1'
    assert_exists "$results/demo.tar.zst"

    : >"$DOUBLE_CALLS"
    build_target profile-demo
    assert_contains "$OUT" 'demo: up to date'
    assert_lacks "$OUT" 'building demo again'
    assert_equal "$(cat "$DOUBLE_CALLS")" ''
}
