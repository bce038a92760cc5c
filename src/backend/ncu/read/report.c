#include "backend/ncu/read/report.h"

#include "backend/ncu/program.h"
#include "backend/ncu/read/export.h"
#include "backend/ncu/symptoms.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/tree.h"

#include <string.h>
#include <sys/stat.h>

/* ncu holds the whole report in memory, so time and memory follow its size. */
enum { BASE_TIMEOUT_SECONDS = 120, BASE_MEMORY_MIB = 8192, MEMORY_PER_REPORT_BYTE = 32, COMPRESSION_RATIO = 20 };
#define RENAME_OPTION "--rename-kernels"
#define PAGE_LIMIT_BYTES (UINT64_C(1) << 30)

static const struct {
    const char *name;
    const char *words[9];
} page_rows[] = {
    [PAGE_RAW] = {"raw", {"--page", "raw"}},
    [PAGE_RULES] = {"details", {"--page", "details"}},
    [PAGE_SESSION] = {"session", {"--page", "session"}},
    [PAGE_SOURCE] = {"source", {"--page", "source", "--print-source", "cuda,sass"}},
    [PAGE_INSTRUCTIONS] = {"sass", {"--page", "source", "--print-source", "sass"}},
    [PAGE_TEXT] = {"source_text", {"--page", "source", "--print-source", "cuda"}},
    [PAGE_TABLES] = {"tables", {"--page", "details", "--print-details", "all", "--print-metric-name", "label-name"}},
    [PAGE_SAMPLES] =
        {"samples",
         {"--page", "raw", "--print-metric-instances", "details", "--metrics",
          "regex:Triage|^pmsampling:|^profiler__pmsampler_dropped_samples$|^sass__inst_executed_per_opcode$"}},
};

bool ncu_report_has_suffix(const char *path)
{
    return text_ends_with(path, ".ncu-rep") || text_ends_with(path, ".ncu-repz");
}

void ncu_report_list_files(const char *location, struct strvec *out)
{
    AUTO_STRVEC paths = {0};
    AUTO_STRVEC names = {0};
    struct error ignored;
    if (path_is_folder(location))
        tree_list_names(location, &names, &ignored);
    else
        strvec_push(&paths, location);
    VECTOR_EACH (name, &names)
        if (**name != '.')
            strvec_take(&paths, path_join(location, *name));
    size_t known_count = out->count;
    VECTOR_EACH (path, &paths)
        if (ncu_report_has_suffix(*path))
            strvec_push(out, *path);
    bool has_report = out->count > known_count;
    VECTOR_EACH (path, &paths)
        if (!has_report && ncu_export_recognise(*path))
            strvec_push(out, *path);
}

char *ncu_report_find_file(const char *location)
{
    AUTO_STRVEC files = {0};
    ncu_report_list_files(location, &files);
    return files.count && path_is_file(files.items[0]) ? xstrdup(files.items[0]) : NULL;
}

char *ncu_report_stored_page(const char *location, enum page_kind kind, long launch_id)
{
    if (kind <= PAGE_SESSION)
        return xasprintf("%s/" REPORT_PAGES_FOLDER "/%s.csv", location, page_rows[kind].name);
    return xasprintf("%s/" REPORT_PAGES_FOLDER "/launch_%ld_%s.csv", location, launch_id, page_rows[kind].name);
}

static bool check_import(const char *file, const struct process_spec *spec, const struct process_result *result,
                         struct error *err)
{
    AUTO_NCU_LOG log = {0};
    ncu_log_init(&log, NULL);
    symptoms_scan_file(&log.scan, spec->stdout_path);
    if (!log.errors.count)
        symptoms_scan_file(&log.scan, spec->stderr_path);
    AUTO_FREE char *errors = strvec_join(&log.errors, " ");
    if (strstr(errors, "print-metric-instances"))
        return fail(err, ERROR_INPUT,
                    "this ncu is too old to print sampled series and the instruction mix; name a "
                    "newer one with --profiler");
    if (log.errors.count)
        return fail(err, ERROR_INPUT,
                    "ncu cannot read %s: %s Check that the file is whole, has the suffix it was "
                    "written with, and is not from a newer Nsight Compute",
                    file, errors);
    if (result->return_code == 0)
        return true;
    struct stat status;
    if (stat(spec->stdout_path, &status) == 0 && (uint64_t)status.st_size >= PAGE_LIMIT_BYTES)
        return fail(err, ERROR_INPUT, "a page of %s is above the limit of 1 GiB; capture fewer launches or sections",
                    file);
    AUTO_FREE char *end = process_describe_end(result);
    AUTO_FREE char *last_line = file_tail(spec->stderr_path, 1);
    return fail(err, ERROR_INPUT, "ncu %s while it read %s%s%s; the file may be damaged, or too large for %lu MiB", end,
                file, *last_line ? ": " : "", text_trim(last_line), (unsigned long)(spec->memory_limit_bytes >> 20));
}

static bool rewrite_export(const char *file, enum page_kind kind, const char *path, struct error *err)
{
    if (kind > PAGE_SESSION)
        return fail(err, ERROR_INPUT,
                    "a CSV export holds no source lines, section tables or sampled series; name the "
                    ".ncu-rep to see them");
    AUTO_WRITER page = {0};
    return file_writer_open(&page, path, 0666, err) &&
           (kind != PAGE_RAW || ncu_export_write_raw(file, page.stream, err)) &&
           (kind != PAGE_RULES || ncu_export_write_rules(file, page.stream, err)) && file_writer_commit(&page, err);
}

static bool import_page(const struct ncu_report *report, enum page_kind kind, long launch_id, const char *path,
                        struct error *err)
{
    AUTO_FREE char *found = ncu_report_find_file(report->location);
    struct stat status;
    if (!found || stat(found, &status) != 0)
        return fail(err, ERROR_INPUT, "%s holds neither the report nor its %s page", report->location,
                    page_rows[kind].name);
    if (!ncu_report_has_suffix(found))
        return rewrite_export(found, kind, path, err);
    if (!status.st_size)
        return fail(err, ERROR_INPUT, "%s is empty, not a report; copy or capture it again", found);
    AUTO_STRVEC environment = {0};
    if (report->environment)
        strvec_extend(&environment, report->environment);
    else
        environment_inherit(&environment);
    AUTO_FREE char *program = NULL;
    if (!ncu_find_program(&environment, report->profiler, &program, err))
        return fail_within(err, "only NVIDIA's ncu can read %s", found);

    /* The last link is kept, because the suffix decides how ncu opens the file. */
    AUTO_FREE char *parent = path_parent(found);
    AUTO_FREE char *folder = path_resolve(NULL, parent);
    AUTO_FREE char *file = path_join(folder, path_name(found));
    AUTO_STRVEC argv = {0};
    ncu_start_command(&argv, program);
    strvec_push_all(&argv, "--import", file, "--csv", "--print-units", "base", NULL);
    /* From 2024.2 a name is shortened by what else the report holds, so that two kernels can come out alike. */
    if (!report->cannot_rename)
        strvec_push_all(&argv, RENAME_OPTION, "off", NULL);
    for (const char *const *word = page_rows[kind].words; *word; word++)
        strvec_push(&argv, *word);
    if (kind > PAGE_SESSION) {
        strvec_push_all(&argv, "--launch-count", "1", "--launch-skip", NULL);
        strvec_format(&argv, "%ld", launch_id);
    }
    uint64_t size_bytes = (uint64_t)status.st_size * (text_ends_with(file, "z") ? COMPRESSION_RATIO : 1);
    AUTO_FREE char *stderr_path = path_join(report->scratch, "stderr");
    struct process_spec spec = {.argv = &argv,
                                .stdout_path = path,
                                .stderr_path = stderr_path,
                                .timeout_seconds = BASE_TIMEOUT_SECONDS + (double)(size_bytes >> 20),
                                .memory_limit_bytes =
                                    ((uint64_t)BASE_MEMORY_MIB << 20) + MEMORY_PER_REPORT_BYTE * size_bytes,
                                .file_limit_bytes = PAGE_LIMIT_BYTES,
                                .heartbeat_seconds = 30,
                                .label = "ncu --import"};
    ncu_isolate(&spec, &environment);
    struct process_result result;
    return process_run(&spec, &result, err) && check_import(found, &spec, &result, err);
}

/* An ncu from before kernels were renamed refuses the option at once, without loading the report. */
static bool import_unrenamed(struct ncu_report *report, enum page_kind kind, long launch_id, const char *path,
                             struct error *err)
{
    if (import_page(report, kind, launch_id, path, err))
        return true;
    if (report->cannot_rename || !strstr(err->message, "unrecognised option '" RENAME_OPTION))
        return false;
    report->cannot_rename = true;
    return import_page(report, kind, launch_id, path, err);
}

/* A failure is stored too, so that an import that timed out is not waited for again by every reader. */
static bool store_failure(const char *path, struct error *err)
{
    struct error write_err;
    if (err->kind != ERROR_INTERRUPTED)
        file_write(path, err->message, strlen(err->message), &write_err);
    return false;
}

bool ncu_report_open_page(struct ncu_report *report, enum page_kind kind, long launch_id, struct ncu_page *out,
                          struct error *err)
{
    AUTO_FREE char *stored = ncu_report_stored_page(report->location, kind, launch_id);
    AUTO_FREE char *failure = xasprintf("%s.failed", stored);
    AUTO_STRBUF reason = {0};
    if (path_is_file(stored))
        return ncu_page_open(out, stored, err);
    if (path_is_file(failure))
        return file_read(failure, sizeof(err->message), &reason, err) &&
               fail(err, ERROR_INPUT, "%s", strbuf_text(&reason));

    if (!report->scratch && !(report->scratch = scratch_new(err)))
        return false;
    AUTO_FREE char *imported = path_join(report->scratch, path_name(stored));
    bool is_imported = path_is_file(imported) || import_unrenamed(report, kind, launch_id, imported, err);
    if (!is_imported)
        remove(imported);
    if (!report->keeps_pages)
        return is_imported && ncu_page_open(out, imported, err);
    if (!tree_create_parent(stored, err))
        return false;
    return is_imported ? file_copy(imported, stored, err) && ncu_page_open(out, stored, err)
                       : store_failure(failure, err);
}

void ncu_report_release(struct ncu_report *report)
{
    scratch_release(&report->scratch);
}
