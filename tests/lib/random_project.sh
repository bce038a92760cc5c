# shellcheck shell=bash
# A small random project in ./project, and random edits of it. Source it after project.sh.
# Its program prints how much work it did, so the truth about an edit does not depend on any profiler.

# The generator is our own, since $RANDOM gives other numbers in other releases of bash.
seed_dice() {
    DICE=$((($1 * 2654435761 + 12345) % 2147483647 + 1))
}

# roll VARIABLE CHOICE...
roll() {
    local choices=("${@:2}")
    DICE=$((DICE * 48271 % 2147483647))
    printf -v "$1" %s "${choices[DICE / 64 % ${#choices[@]}]}"
}

choose_project() {
    local kernel launch size kernel_count launch_count
    roll GENERATOR Ninja 'Unix Makefiles'
    roll PROFILER callgrind callgrind msprof
    roll LIBRARY OBJECT STATIC SHARED
    roll FILTER '' 'KERNEL_NAME kernel_*' 'KERNEL_NAME kernel_*'
    roll CAPTURED '' 'LAUNCH_COUNT 2' 'LAUNCH_COUNT all'
    [[ $PROFILER == msprof || -n $FILTER ]] || CAPTURED=''
    roll PRESET fast standard
    roll INPUT declared copied argument folder environment
    roll kernel_count 1 2 3
    LAUNCHES=()
    for ((kernel = 0; kernel < kernel_count; kernel++)); do
        roll launch_count 1 1 2 4
        for ((launch = 0; launch < launch_count; launch++)); do
            roll size 20000 20000 50000 120000
            LAUNCHES+=("$kernel $size")
        done
    done
    PREAMBLE='' ENDING='' SUM=sum
}

write_kernels() {
    local kernel
    {
        printf '%s\n' "$PREAMBLE"
        for kernel in 0 1 2 3; do
            cat <<SOURCE
unsigned kernel_$kernel(long count)
{
    volatile unsigned $SUM = $kernel;
    for (long i = 0; i < count; i++)
        $SUM += (unsigned)i;
    return $SUM;
}
SOURCE
        done
    } | write kernels.c
}

write_main() {
    local launch
    write main.c <<SOURCE
#include <stdio.h>
#include <stdlib.h>

unsigned kernel_0(long), kernel_1(long), kernel_2(long), kernel_3(long);
static long work;

static void launch(unsigned (*kernel)(long), const char *name, long count)
{
    const char *path = getenv("DOUBLE_LAUNCH_FILE");
    FILE *device = path ? fopen(path, "a") : NULL;
    if (device) {
        fprintf(device, "%s %ld vector\n", name, count / 1000);
        fclose(device);
    }
    kernel(count);
    work += count;
}

int main(int argc, char **argv)
{
    char path[4096];
    long scale = 0;
    snprintf(path, sizeof(path), $(input_path_words));
    FILE *input = fopen(path, "r");
    if (!input || fscanf(input, "%ld", &scale) != 1)
        return 9;
    if (getenv("WORK_FACTOR"))
        scale *= atol(getenv("WORK_FACTOR"));
$(for launch in "${LAUNCHES[@]}"; do echo "    launch(kernel_${launch% *}, \"kernel_${launch% *}\", ${launch#* } * scale);"; done)
    $ENDING
    printf("%ld\n", work);
    return 0;
}
SOURCE
}

input_path_words() {
    case $INPUT in
    declared) echo "\"%s\", \"$PWD/project/data/scale\"" ;;
    copied) echo '"%s", "scale"' ;;
    argument) echo '"%s", argv[1]' ;;
    folder) echo '"%s/scale", argv[1]' ;;
    environment) echo '"%s", getenv("SCALE_FILE")' ;;
    esac
}

input_keywords() {
    case $INPUT in
    declared | copied) echo 'INPUTS data' ;;
    argument) echo "ARGS \"$PWD/project/data/scale\"" ;;
    folder) echo "ARGS \"$PWD/project/data\"" ;;
    environment) echo "ENVIRONMENT \"SCALE_FILE=$PWD/project/data/scale\"" ;;
    esac
}

write_project() {
    local metric=instructions
    [[ $PROFILER == callgrind ]] || metric=duration_us
    write data/scale <<<1
    write_kernels
    write_main
    new_project C <<CMAKE
$([[ $INPUT != copied ]] || echo 'configure_file(data/scale scale COPYONLY)')
add_library(kernels $LIBRARY kernels.c)
add_executable(app main.c)
target_link_libraries(app kernels)
msopprof_collect(app BACKEND $PROFILER PRESET $PRESET $FILTER $CAPTURED $(input_keywords)
                 BASELINE baseline.json LIMITS $metric:+5%)
CMAKE
}

# Prints the work that the built program does, or `crash`.
true_work() {
    local argument=$PWD/project/data
    [[ $INPUT == folder ]] || argument+=/scale
    (cd "$BINARY" && SCALE_FILE=$argument ./app "$argument") 2>/dev/null || echo crash
}

edit_more_work() {
    local i
    for i in "${!LAUNCHES[@]}"; do
        LAUNCHES[i]="${LAUNCHES[i]% *} $((${LAUNCHES[i]#* } * 3 / 2))"
    done
    write_main
}

# On a device, nothing shows that a launch which was counted, but not measured, got slower. The verdict then states
# its coverage, so this edit goes to a launch that is measured.
edit_one_long_launch() {
    local i=-1
    [[ $PROFILER == callgrind || $CAPTURED == *all ]] || i=0
    LAUNCHES[i]="${LAUNCHES[i]% *} $((${LAUNCHES[i]#* } + 600000))"
    write_main
}

edit_more_launches() {
    LAUNCHES+=("${LAUNCHES[@]}")
    write_main
}

edit_another_kernel() {
    LAUNCHES+=('3 600000')
    write_main
}

# The first kernel gets shorter, and a new one takes over with more than it lost.
edit_split_kernel() {
    LAUNCHES[0]="${LAUNCHES[0]% *} 10000"
    edit_another_kernel
}

edit_crash() {
    roll ENDING 'abort();' '*(volatile int *)0 = 1;' 'exit(3);'
    LAUNCHES=("${LAUNCHES[0]}")
    write_main
}

edit_input() {
    write data/scale <<<2
}

edit_variable() {
    export WORK_FACTOR=2
}

edit_comment() {
    PREAMBLE=$'/* Sums. */\n\n'
    write_kernels
}

edit_rename() {
    SUM=total
    write_kernels
}

edit_unused_function() {
    PREAMBLE='int unused(int value) { return value * 3; }'
    write_kernels
}

edit_touch() {
    touch project/*.c project/data/scale project/CMakeLists.txt
}

edit_unrelated_variables() {
    local i
    for ((i = 0; i < 150; i++)); do
        export "RUNNER_SETTING_$i=some value of a continuous integration job"
    done
}

make_edit() {
    roll EDIT more_work one_long_launch more_launches another_kernel split_kernel crash input variable \
        comment rename unused_function touch unrelated_variables
    "edit_$EDIT"
}
