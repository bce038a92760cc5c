/* One profile for spreadsheets and dashboards. */
#include "output/export/export.h"

#include "base/figure.h"
#include "base/json.h"
#include "base/text.h"
#include "output/escape.h"
#include "profile/kernel_name.h"

static void print_metric_rows(FILE *stream, const char *kernel_name, const metric_list *metrics)
{
    VECTOR_EACH (metric, metrics) {
        const char *texts[] = {kernel_name, metric->name, metric->unit};
        AUTO_STRBUF line = {0};
        for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
            escape_csv(&line, texts[i]);
            strbuf_add_char(&line, ',');
        }
        struct spread spread = metric_spread(metric);
        fprintf(stream, "%s%s,%s,%s,%zu\n", line.data, figure_plain(spread.median).text,
                figure_plain(spread.minimum).text, figure_plain(spread.maximum).text, metric->samples.count);
    }
}

void export_profile_csv(FILE *stream, const struct profile *profile)
{
    fputs("kernel,metric,unit,median,min,max,repeats\n", stream);
    VECTOR_EACH (kernel, &profile->kernels)
        print_metric_rows(stream, (*kernel)->name, &(*kernel)->metrics);
    print_metric_rows(stream, NULL, &profile->metrics);
}

static json_t *benchmark_to_json(const char *prefix, const char *name, const struct metric *metric)
{
    struct spread spread = metric_spread(metric);
    json_t *entry = json_object();
    json_put(entry, "name", prefix ? json_textf("%s / %s", prefix, name) : json_text(name));
    json_put_text(entry, "unit", metric->unit && !text_equal(metric->unit, "count") ? metric->unit : metric->name);
    json_put(entry, "value", json_quantity(spread.median));
    if (metric->samples.count > 1) {
        json_put(entry, "range", json_textf("± %.6g", (spread.maximum - spread.minimum) / 2));
        json_put(entry, "extra", json_textf("median of %zu repeats", metric->samples.count));
    }
    return entry;
}

/* The action follows a benchmark by its name, which must therefore outlive a rebuild, and be unique. It keeps a
 * history, which a figure in doubt must not enter. */
void export_benchmarks(json_t *array, const struct profile *profile, const char *prefix)
{
    if (!profile_is_sound(profile))
        return;
    AUTO_INTERN names = {0};
    AUTO_FREE size_t *uses = xcalloc(profile->kernels.count, sizeof(*uses));
    VECTOR_EACH (kernel, &profile->kernels) {
        AUTO_FREE char *name = kernel_name_stable((*kernel)->name);
        uses[intern_add_text(&names, name)]++;
    }
    VECTOR_EACH (slot, &profile->kernels) {
        const struct kernel *kernel = *slot;
        const struct metric *metric = metric_find(&kernel->metrics, profile->main_metric);
        AUTO_FREE char *name = kernel_name_stable(kernel->name);
        const char *unique = kernel->symbol ? kernel->symbol : kernel->name;
        if (metric)
            json_array_append_new(
                array, benchmark_to_json(prefix, uses[intern_find_text(&names, name)] > 1 ? unique : name, metric));
    }
}
