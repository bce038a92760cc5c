#include "base/json.h"
#include "base/message.h"
#include "base/text.h"
#include "cli/command.h"
#include "collect/kernels.h"

enum { DEFAULT_LAUNCH_COUNT = 1000 };

struct kernels_options {
    char *format;
};

static const struct option_row rows[] = {
    OPTION_CHOICE("format", struct kernels_options, format, "text|json", "one name a line, or with their counts",
                  .fallback = "text"),
    {0},
};

static void add_row(json_t *list, const char *filter, const char *name, const char *type, double launches)
{
    json_array_append_new(list, json_pack("{so so so so}", "kernel_name", json_text(filter), "name", json_text(name),
                                          "type", json_text(type), "launches", json_quantity(launches)));
}

static json_t *list_kernels(const struct profile *profile)
{
    json_t *list = json_array();
    VECTOR_EACH (slot, &profile->kernels) {
        const struct kernel *kernel = *slot;
        add_row(list, kernel->symbol ? kernel->symbol : kernel->name, kernel->name, kernel->type,
                (double)kernel->launch_count);
    }
    if (profile->kernels.count)
        return list;
    VECTOR_EACH (kernel, &profile->census.kernels)
        add_row(list, kernel->symbol ? kernel->symbol : kernel->name, kernel->name, NULL, (double)kernel->count);
    return list;
}

static void print_names(const json_t *list)
{
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (list, index, row) {
        AUTO_STRBUF line = {0};
        text_add_printable(&line, json_get_text(row, "kernel_name"), false);
        puts(strbuf_text(&line));
    }
}

static void set_defaults(struct request *request)
{
    string_replace(&request->program.operator_path, ".");
    request->capture.launch_count = DEFAULT_LAUNCH_COUNT;
}

static bool run(const struct arguments *arguments, struct error *err)
{
    AUTO_PROFILE profile = NULL;
    if (!kernels_list(arguments->request, &profile, err))
        return false;

    long seen = 0;
    VECTOR_EACH (kernel, &profile->kernels)
        seen += (*kernel)->launch_count;
    if (seen == arguments->request->capture.launch_count)
        message_warning("only the first %ld launches were looked at; raise --launch-count to see more", seen);
    json_auto_t *list = list_kernels(profile);
    if (arguments->format == FORMAT_JSON)
        json_print(stdout, list);
    else
        print_names(list);
    return true;
}

const struct command kernels_command = {
    .name = "kernels",
    .usage = "[--operator-path DIR] [--app FILE] [OPTION...]",
    .summary = "Lists the kernels that a program launches, as --kernel-name needs them.",
    COMMAND_OPTIONS(rows, struct kernels_options),
    .takes_request = true,
    .set_defaults = set_defaults,
    .run = run,
};
