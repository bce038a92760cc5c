#!/usr/bin/env bash
# Nested trees: what they may give, what they see, and what they must leave alone. Profiled for real with Valgrind.
# shellcheck source=../lib/harness.sh
source "$(dirname "$0")/../lib/harness.sh"
# shellcheck source=../lib/project.sh
source "$ROOT/tests/lib/project.sh"
# shellcheck source=../lib/counting_project.sh
source "$ROOT/tests/lib/counting_project.sh"

setup_file() {
    install_package
}

test_a_second_build_that_does_other_work_gives_no_figure_and_its_lines_are_marked() {
    counting_project <<'CMAKE'
target_compile_definitions(app PRIVATE SIZE=$<IF:$<BOOL:${_MSOPPROF_NESTED}>,90000,1000>)
msopprof_collect(app KERNEL_NAME kern FEATURES source)
CMAKE
    configure
    build_target profile
    assert_work app 1000
    assert_json build/profiles/app/summary.json '.kernels[0] | [.hot_lines[0].file, (.launches | length)]' '["main.c",1]'
    assert_contains build/profiles/app/summary.json 'the source lines may mislead'
    assert_contains build/profiles/app/report.html 'the source lines may mislead'
    expect 0 msopprof-collect show build/profiles/app.tar.zst
    assert_contains "$OUT" 'the source lines may mislead'
}

test_what_a_nested_configuration_writes_into_the_sources_is_undone() {
    echo '#define SIZE @SIZE@ /* @CMAKE_BINARY_DIR@ */' | write config.h.in
    counting_project <<'CMAKE'
configure_file(config.h.in ${CMAKE_SOURCE_DIR}/config.h)
execute_process(COMMAND sh -c "echo ${SIZE} >$0.txt" ${CMAKE_SOURCE_DIR}/scripted)
if(SIZE EQUAL 5000)
  file(WRITE ${CMAKE_SOURCE_DIR}/new.h "")
endif()
target_compile_options(app PRIVATE -include ${CMAKE_SOURCE_DIR}/config.h)
msopprof_collect(base TARGET app KERNEL_NAME kern)
msopprof_collect(big TARGET app KERNEL_NAME kern VARIANT SIZE=5000)
CMAKE
    configure -DSIZE=1000
    describe_sources >before
    build_target profile fails
    assert_statuses base=ok,big=failed
    assert_contains "$OUT" 'configuring the nested tree wrote config.h into your sources. That was undone'
    assert_contains "$OUT" 'configuring the VARIANT writes config.h and 2 more into your sources'
    describe_sources | diff before -
    build_target profile fails
    assert_statuses 'base=up to date,big=failed'
    assert_work base 1000
}

run_tests "$@"
