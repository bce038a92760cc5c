/* The files beside the table. They also hold host names, addresses and paths, so only named values are taken. */
#include "backend/msprof_task/read/read.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* The family only: no file tells a 910B3 from a 910B4. */
static const struct {
    double platform;
    const char *chip;
} families[] = {{0, "Ascend310"},  {1, "Ascend910A"}, {4, "Ascend310P"},
                {5, "Ascend910B"}, {7, "Ascend310B"}, {15, "Ascend950"}};

/* Some numbers are written as strings. */
static double get_number(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    double value = NAN;
    return text && text_to_double(text, &value) ? value : json_get_double(object, key);
}

static json_t *read_first(const struct strvec *paths)
{
    struct error ignored;
    json_t *document = NULL;
    for (size_t i = 0; i < paths->count && !document; i++)
        json_read_file(paths->items[i], &document, &ignored);
    return document;
}

static void put_count(json_t *conditions, const char *name, double value)
{
    if (value > 0 && value < 1e6)
        json_put(conditions, name, json_quantity(value));
}

void task_run_add_conditions(const struct run_files *files, struct profile *profile)
{
    json_auto_t *info = read_first(&files->device_info);
    for (size_t i = 0; i < ARRAY_SIZE(families); i++)
        if (get_number(info, "platform_version") == families[i].platform)
            json_put_text(profile->conditions, "chip", families[i].chip);
    const json_t *device = json_array_get(json_object_get(info, "DeviceInfo"), 0);
    put_count(profile->conditions, "cube_cores", get_number(device, "ai_core_num"));
    put_count(profile->conditions, "vector_cores", get_number(device, "aiv_num"));
    put_count(profile->conditions, "clock_mhz", get_number(device, "aic_frequency"));

    json_auto_t *torch = read_first(&files->torch_info);
    const char *version = json_get_text(torch, "cann_version");
    if (version && text_matches(version, "[0-9]*") && !strpbrk(version, "/ "))
        json_put_text(profile->conditions, "profiler_version", version);
}

static double count_in_statistics(const char *path)
{
    struct error ignored;
    AUTO_CSV csv = NULL;
    if (!csv_open(path, TEXT_LIST("Core Type"), &csv, &ignored))
        return 0;
    size_t counts = csv_find_column(csv, "Count");
    size_t cores = csv_find_column(csv, "Core Type");
    double total = 0;
    while (csv_next_row(csv))
        total += *csv_cell(csv, cores) ? fmax(0, csv_number(csv, counts)) : 0;
    return total;
}

/* Only the profiler's own count can show that a table was cut at the end of a line. */
static void check_count(const struct run_files *files, struct task_list *list)
{
    double found = (double)list->nameless_count;
    VECTOR_EACH (kernel, &list->kernels)
        found += (double)(kernel->row_count + kernel->untimed_count);
    VECTOR_EACH (path, &files->statistics) {
        double counted = count_in_statistics(*path);
        if (counted > found) {
            strvec_format(&list->problems,
                          "%s counts %.0f launches and the table has %.0f, so that is cut short or was edited; copy or "
                          "export it again",
                          path_name(*path), counted, found);
            return;
        }
    }
}

static void check_slices(const struct strvec *tables, struct task_list *list)
{
    VECTOR_EACH (table, tables) {
        long number = table_slice_number(*table);
        bool has_neighbour = number < 0;
        VECTOR_EACH (other, tables)
            has_neighbour |= table_slice_number(*other) == (number ? number - 1 : 1);
        if (!has_neighbour) {
            strvec_format(&list->problems,
                          "%s is one slice of a table, and slice %ld is missing; name the folder that holds them all",
                          path_name(*table), number ? number - 1 : 1);
            return;
        }
    }
}

void task_run_check_whole(const struct run_files *files, struct task_list *list)
{
    check_slices(&files->tables, list);
    if (!list->problems.count)
        check_count(files, list);
}
