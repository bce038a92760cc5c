/* The msprof back end's readers, on files written here. */
#include "lib/unit.h"

#include "backend/kit/launcher.h"
#include "backend/msprof/findings.h"
#include "backend/msprof/msprof.h"
#include "backend/msprof/read/formats.h"
#include "backend/msprof/read/log.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "profile/detail.h"

#include <math.h>
#include <stdlib.h>

#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) <= 1e-9 * fabs((double)(expected)))

/* JSON is written here with ' for ". */
static void add_json(struct strbuf *out, const char *text)
{
    for (; *text; text++)
        strbuf_add_char(out, (char)(*text == '\'' ? '"' : *text));
}

static void add_section(struct strbuf *bin, int id, const char *path, const char *text)
{
    size_t padding = -strlen(text) % 4;
    char header[12 + 4096] = {[8] = (char)id, [9] = (char)padding, [10] = 0x5A, [11] = 0x5A};
    for (size_t i = 0; i < 8; i++)
        header[i] = (char)((strlen(text) + padding) >> (8 * i));
    if (path)
        snprintf(header + 12, 4096, "%s", path);
    strbuf_add_bytes(bin, header, path ? sizeof(header) : 12);
    add_json(bin, text);
    strbuf_add_bytes(bin, "\0\0\0", padding);
}

static void add_board_sections(struct strbuf *bin)
{
    add_section(bin, 5, NULL,
                "{'name':'k','op_type':'mix','soc':'Ascend910B4','duration':269.17999267578125,'block_dim':'1',"
                "'cur_freq':'N/A','mix_block_detail':{'head_name':['Block ID','Cube0 Duration','Vector1 Duration'],"
                "'row':[{'value':['0','4.5','NA']},{'value':['1','5.5','7.5']}]}}");
    add_section(bin, 6, NULL, "{'subblock_detail':[{}]}");
    add_section(bin, 7, NULL, "{'subblock_detail':[{'block_id':'0','name':'Cube FP','unit':1,'value':'32'}]}");
    add_section(
        bin, 8, NULL,
        "{'core_memory_map':[{'memory_unit':[{'memory_path':12,'bandwidth':'10','request':'3','peak_ratio':'NA'},"
        "{'memory_path':16,'bandwidth':'30','request':'4'},{'memory_path':99,'bandwidth':'1'},"
        "{'memory_path':0,'bandwidth':'1','display':0}]}]}");
    add_section(
        bin, 9, NULL,
        "{'table_per_block':[{'block_id':'0','table_detail':[{'header_name':['','hit','total','hit rate(%)'],"
        "'row':[{'name':'L2','value':['3','4','75']},{'name':'iCache','value':['18446744073709551615','4','0']}],"
        "'table_name':'Cache'}]}]}");
}

static void add_source_sections(struct strbuf *bin, int samples)
{
    AUTO_FREE char *stalls = xasprintf("'Stall Sampling(Not Issue)':{'Details':{'Others':0,'IBuf_Empty':%d}}", samples);
    AUTO_FREE char *lines = xasprintf("{'Files':[{'Lines':[{'Line':2,'Instructions Executed':[40],'GPR Count':0,"
                                      "'L2Cache Hit Rate':-1.0,'Process Bytes':64,%s}],'Source':'/a:b.asc'}]}",
                                      stalls);
    AUTO_FREE char *instructions = xasprintf("{'Instructions':[{'Address':'0x10','AscendC Inner Code':'/a:b.asc:2',"
                                             "'Instructions Executed':[40],'Pipe':'MTE2','Source':'MOV',%s}]}",
                                             stalls);
    add_section(bin, 1, "/a:b.asc", "one\ntwo\n");
    add_section(bin, 1, "/a:b.asc", "one\ntwo\n");
    add_section(bin, 3, NULL, lines);
    add_section(bin, 4, NULL, instructions);
}

static struct profile *read_path(const char *path)
{
    struct profile *profile = profile_new("msprof");
    struct error err = {0};
    if (!msprof_backend.read(&(struct native){.path = path, .blocks = BLOCK_ALL}, profile, &err))
        profile_warn(profile, "%s", err.message);
    profile_finish(profile);
    return profile;
}

static struct profile *read_bin(const char *name, const struct strbuf *bin)
{
    return read_path(unit_file(name, bin->data, bin->length));
}

static void note_span(const struct span *span, void *seen)
{
    strbuf_format(seen, "%s %s/%s %s %g+%g %s;", span->part == DETAIL_TIMELINE ? "pipe" : "instruction", span->group,
                  span->lane, span->name, span->start_us, span->duration_us, span->note ? span->note : "-");
}

static void note_instruction(const struct instruction *instruction, void *seen)
{
    strbuf_format(seen, "%s %s %s %s:%ld %g %s;", instruction->address, instruction->text, instruction->pipe,
                  instruction->file, instruction->line, instruction->cost,
                  instruction->top_stall ? instruction->top_stall : "-");
}

static void load(const struct profile *profile, struct detail *detail, struct strbuf *seen)
{
    *detail = (struct detail){
        .wanted = DETAIL_ALL, .visit_span = note_span, .visit_instruction = note_instruction, .context = seen};
    assert_int_equal(profile->kernels.count, 1);
    detail_load(&profile->kernels.items[0]->launches.items[0].sources, detail);
}

TEST(blocks_that_share_a_core_are_summed_by_it)
{
    AUTO_STRBUF bin = {0};
    add_section(&bin, 5, NULL,
                "{'name':'k','duration':21,'cur_freq':'100','block_detail':{'head_name':['Block ID','Vector Duration'],"
                "'row':[{'value':['0','10']},{'value':['1','10']},{'value':['2','10']}]}}");
    add_section(&bin, 12, NULL,
                "{'op_detail':[{'core_id':0,'core_detail':[{'subcore_type':'vector','cycles':'2000'}]},"
                "{'core_id':1,'core_detail':[{'subcore_type':'vector','cycles':'1000'}]}]}");
    AUTO_PROFILE profile = read_bin("shared.bin", &bin);
    const metric_list *metrics = &profile->kernels.items[0]->metrics;
    assert_near(metric_spread(metric_find(metrics, "core_time_max_us")).median, 20);
    assert_near(metric_spread(metric_find(metrics, "core_imbalance_pct")).median, 25);
}

TEST(board_sections_fill_the_detail)
{
    AUTO_STRBUF bin = {0};
    add_board_sections(&bin);
    add_section(&bin, 12, NULL,
                "{'op_detail':[{'core_id':0,'core_detail':[{'subcore_type':'cube','cycles':'540'}]},"
                "{'core_id':1,'core_detail':[{'subcore_type':'cube','cycles':'660'},"
                "{'subcore_type':'vector','subcore_id':'1','cycles':'900',"
                "'throughput':'64','L2cache_hit_rate':'NA'}]}]}");
    add_section(&bin, 13, NULL,
                "{'multiple_rooflines':[{'title':'GM','rooflines':[{'bw':1.5,'computility':8,'point':[2,0.5]},"
                "{'point':[null,null]}]}]}");
    add_section(&bin, 14, NULL, "{'Cacheline Records':[{'Hit':{'Value':[3,1.0]},'Miss':{'Value':[0,0]}},{}]}");
    AUTO_PROFILE profile = read_bin("board.bin", &bin);
    AUTO_DETAIL detail;
    AUTO_STRBUF seen = {0};
    load(profile, &detail, &seen);

    assert_true(metric_spread(metric_find(&profile->kernels.items[0]->metrics, "duration_us")).median == 269.179993);
    assert_int_equal(detail.cores.count, 3);
    const struct core_row *core = &detail.cores.items[2];
    assert_string_equal(core->unit, "vector1");
    assert_true(core->block == 1 && core->time_us == 7.5 && core->cycles == 900 && isnan(core->cache_hit_pct));
    assert_int_equal(detail.memory_paths.count, 1);
    const struct memory_path *path = detail.memory_paths.items;
    assert_true(path->bandwidth_gb_per_s == 20 && path->requests == 7 && isnan(path->peak_pct));
    assert_int_equal(detail.rooflines.count, 1);
    assert_near(detail.rooflines.items[0].achieved_ops_per_s, 5e11);
    assert_int_equal(detail.heat_maps.count, 3);
    assert_true(detail.heat_maps.items[0].values.items[0] == 75 && isnan(detail.heat_maps.items[0].values.items[1]));
    assert_true(detail.heat_maps.items[1].values.count == 2 && detail.heat_maps.items[1].values.items[0] == 3);
    assert_int_equal(detail.tables.count, 2);
    assert_string_equal(detail.tables.items[1].cells.items[7], "NA");
}

TEST(a_derived_bin_has_every_other_section_and_needs_a_whole_one)
{
    AUTO_STRBUF bin = {0};
    AUTO_STRBUF expected = {0};
    add_source_sections(&bin, 0);
    add_board_sections(&bin);
    add_board_sections(&expected);
    add_section(&bin, 1, "/late.h", "three\n");
    add_section(&bin, 14, NULL, "{'Cacheline Records':[]}");
    add_section(&expected, 14, NULL, "{'Cacheline Records':[]}");
    struct error err;
    AUTO_STRBUF derived = {0};
    assert_true(bin_copy_without_source(unit_file("cut.bin", bin.data, bin.length - 1), unit_path("derived"), &err));
    assert_false(path_exists(unit_path("derived")));
    assert_true(bin_copy_without_source(unit_file("whole.bin", bin.data, bin.length), unit_path("derived"), &err));
    assert_true(file_read(unit_path("derived"), bin.length, &derived, &err));
    assert_int_equal(derived.length, expected.length);
    assert_memory_equal(derived.data, expected.data, expected.length);
}

TEST(zeros_and_warp_lanes_are_not_detail)
{
    AUTO_STRBUF bin = {0};
    add_source_sections(&bin, 0);
    add_board_sections(&bin);
    add_section(&bin, 2, NULL, "{'traceEvents':[{'ph':'X','pid':'warp.core0','tid':'Warp 0','ts':1,'dur':1}]}");
    add_section(&bin, 14, NULL, "{'Cacheline Records':[{'Hit':{'Value':[0,0.0]}}]}");
    AUTO_PROFILE profile = read_bin("zeros.bin", &bin);
    AUTO_DETAIL detail;
    AUTO_STRBUF seen = {0};
    load(profile, &detail, &seen);

    assert_string_equal(seen.data, "0x10 MOV MTE2 /a:b.asc:2 40 -;");
    assert_false(detail.found & (DETAIL_STALLS | DETAIL_TIMELINE));
    assert_int_equal(detail.heat_maps.count, 1);
    assert_int_equal(detail.files.count, 1);
    assert_string_equal(detail.files.items[0].text, "one\ntwo\n");
    assert_int_equal(detail.lines.items[0].measures.count, 1);
}

TEST(the_sampling_pass_gives_lines_with_their_stalls)
{
    AUTO_STRBUF counted = {0};
    AUTO_STRBUF sampled = {0};
    add_source_sections(&counted, 0);
    add_board_sections(&counted);
    add_source_sections(&sampled, 9);
    add_board_sections(&sampled);
    AUTO_PROFILE profile = read_bin("counted.bin", &counted);
    profile_merge(profile, read_bin("sampled.bin", &sampled), 0, MERGE_SUPPLEMENT);
    AUTO_DETAIL detail;
    AUTO_STRBUF seen = {0};
    load(profile, &detail, &seen);

    assert_string_equal(seen.data, "0x10 MOV MTE2 /a:b.asc:2 40 IBuf_Empty;");
    assert_true(detail.lines.count == 1 && detail.lines.items[0].stalls.count == 1);
    assert_true(detail.stalls.count == 1 && detail.stalls.items[0].samples == 9);
}

TEST(a_simulated_cores_trace_names_its_lanes_and_pairs_its_events)
{
    AUTO_STRBUF trace = {0};
    AUTO_STRBUF seen = {0};
    add_json(&trace, "{'traceEvents':[{'ph':'M','name':'process_name','pid':60,'args':{'name':'MTE2'}},"
                     "{'ph':'B','name':'WAIT','pid':60,'tid':1,'ts':2,'args':{'pc_addr':'0x1','code':'k.asc:3'}},"
                     "{'ph':'s','name':'flow','pid':'60','ts':2},{'ph':'E','pid':60,'tid':1,'ts':5}]}");
    unit_text_file("run/simulator/core2.veccore1/trace.json", trace.data);
    AUTO_PROFILE profile = read_path(unit_path("run"));
    AUTO_DETAIL detail;
    load(profile, &detail, &seen);

    assert_string_equal(seen.data,
                        "instruction core2.veccore1/MTE2 WAIT 2+3 k.asc:3;pipe core2.veccore1/MTE2 MTE2 2+3 -;");
    assert_true(detail.cores.count == 1 && detail.cores.items[0].block == 2 && detail.cores.items[0].time_us == 3);
}

TEST(buffers_are_doubled_once_and_placed_at_the_users_line)
{
    AUTO_STRBUF text = {0};
    const char *entry = "{'buffer':'%a = memref.alloc() : memref<8xf32, ub>','extent':256,'life_time_in_ir':[1,9],"
                        "'offset':[0,64],'source_location':'loc(callsite(\\'lib.py\\':1:1 at \\'k.py\\':67:20))'}";
    AUTO_FREE char *whole = xasprintf("{'Record':[{'scope':'ub','memory_info_array':[%s,%s]}]}", entry, entry);
    add_json(&text, whole);
    AUTO_PROFILE profile = read_path(unit_text_file("memory_info_aiv.json", text.data));
    AUTO_DETAIL detail = {.wanted = DETAIL_ALL};
    detail_load(&profile->sources, &detail);

    assert_int_equal(detail.buffers.count, 2);
    assert_string_equal(detail.buffers.items[1].name, "%a 8xf32");
    assert_string_equal(detail.buffers.items[1].location, "k.py:67");
    assert_true(detail.buffers.items[1].offset_bytes == 64 && detail.buffers.items[1].size_bytes == 32);
}

TEST(a_bin_cut_anywhere_is_noticed)
{
    AUTO_STRBUF bin = {0};
    add_section(&bin, 1, "/a.asc", "text");
    add_board_sections(&bin);
    for (size_t length = 0; length <= bin.length; length += length > 16 && length < 4000 ? 499 : 1) {
        AUTO_FREE char *name = xasprintf("cut/%zu.bin", length);
        AUTO_PROFILE profile = read_path(unit_file(name, bin.data, length));
        assert_int_equal(profile->warnings.count > 0, length < bin.length);
        if (length < bin.length)
            assert_contains(profile->warnings.items[0], "byte offset");
    }
}

TEST(a_malformed_section_adds_nothing_and_spares_the_others)
{
    AUTO_STRBUF bin = {0};
    add_section(&bin, 3, NULL, "{'Files':[{'Lines':[{'Line':2,'Instructions Executed':[40]},]}]}");
    add_board_sections(&bin);
    AUTO_PROFILE profile = read_bin("malformed.bin", &bin);
    assert_int_equal(profile->kernels.items[0]->lines.count, 0);
    assert_string_equal(profile->kernels.items[0]->name, "k");
    assert_contains(profile->warnings.items[0], "malformed.bin");
}

TEST(every_phrase_is_found_wherever_it_lies_in_a_line)
{
    for (const struct symptom *symptom = msprof_symptoms; symptom->phrase; symptom++) {
        assert_true(strlen(symptom->phrase) >= SYMPTOM_PHRASE_MINIMUM_BYTES);
        for (int indent = 0; indent < 16; indent++) {
            AUTO_MSPROF_LOG log = {0};
            AUTO_FREE char *line = xasprintf("%s%s %*s%s", indent % 2 ? "2026-01-02 03:04:05 " : "[INFO] no newline",
                                             symptom->prefix ? symptom->prefix : "[WARN]", indent, "", symptom->phrase);
            msprof_log_read_text(&log, line);
            assert_non_null(symptoms_message(&log.scan, symptom));
        }
    }
}

TEST(the_programs_own_words_are_no_phrase)
{
    AUTO_MSPROF_LOG log = {0};
    msprof_log_read_text(&log, "unexpected argument -x\n[INFO]  cache miss value 3\n");
    assert_null(msprof_log_find(&log, SYMPTOM_ANY, BLOCK_ALL));
    msprof_log_read_text(&log, "[WARN] cache miss value 3\n[INFO]  Profiling running finished. All task success.\n");
    assert_null(msprof_log_find(&log, SYMPTOM_ANY, BLOCK_ALL));
}

TEST(a_line_is_found_on_either_side_of_any_buffer_edge)
{
    for (size_t edge = 1 << 16; edge <= 1 << 20; edge <<= 1) {
        for (size_t before = 0; before < 40; before += 13) {
            AUTO_STRBUF text = {0};
            strbuf_format(&text, "%*s\n[WARN]  No profiling data dumped\n", (int)(edge - before), "");
            AUTO_MSPROF_LOG log = {0};
            msprof_log_read(&log, unit_text_file("edge.log", text.data));
            assert_non_null(msprof_log_find(&log, SYMPTOM_EMPTIES, BLOCK_ALL));
        }
    }
}

static json_t *parse(const char *text)
{
    AUTO_STRBUF json = {0};
    add_json(&json, text);
    json_t *value = json_loads(json.data, 0, NULL);
    assert_non_null(value);
    return value;
}

TEST(findings_are_saved_as_they_were_loaded)
{
    static const char *const texts[] = {
        "{}",
        "{'captured_symbol':null,'conditions':{},'mendable_blocks':[]}",
        "{'captured_symbol':'_Z1kv','conditions':{'replay_mode':'kernel','chip':'Ascend910B1'},'simt_evidence':false,"
        "'simt_known':true,'operator_type':'mix','captured_kernels':'k','notes':['a'],'mendable_blocks':['source']}",
        "{'kernel_scale_instrumentation':{'detected':true,'source_files':['/k.asc'],'binary_evidence':false,"
        "'reason':'why'},'memory_info_file':'/memory_info.json','memory_info_candidates':2}",
    };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
        AUTO_FINDINGS findings = findings_new(&msprof_findings_type);
        json_auto_t *loaded = parse(texts[i]);
        findings_load(&findings, loaded);
        findings_load(&findings, loaded);
        json_auto_t *saved = findings_save(&findings);
        assert_true(json_equal(loaded, saved));
    }
}

TEST(later_findings_replace_only_what_they_hold)
{
    AUTO_FINDINGS findings = findings_new(&msprof_findings_type);
    json_auto_t *earlier =
        parse("{'operator_type':'mix','simt_evidence':true,'kernel_scale_instrumentation':{'detected':true}}");
    json_auto_t *later = parse("{'operator_type':'cube','notes':7,'conditions':[],'captured_kernels':{}}");
    assert_null(findings_capabilities(&findings).markers);
    findings_load(&findings, earlier);
    findings_load(&findings, later);
    struct capabilities capabilities = findings_capabilities(&findings);
    assert_string_equal(capabilities.operator_type, "cube");
    assert_true(capabilities.simt_evidence && capabilities.markers->detected);
}

TEST(the_launcher_carries_every_short_word)
{
    static const char alphabet[] = " %250a";
    for (unsigned code = 0; code < 7 * 7 * 7 * 7; code++) {
        AUTO_STRBUF word = {0};
        for (unsigned rest = code; rest % 7; rest /= 7)
            strbuf_add_char(&word, alphabet[rest % 7 - 1]);
        AUTO_STRVEC arguments = {0};
        AUTO_STRVEC argv = {0};
        strvec_push(&arguments, strbuf_text(&word));
        launcher_add_command(&argv, "/my program", &arguments, false);
        assert_true(argv.count == 4 && *argv.items[3] && !strchr(argv.items[3], ' '));
        AUTO_FREE char *decoded = launcher_decode(argv.items[3]);
        assert_string_equal(decoded, strbuf_text(&word));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_that_share_a_core_are_summed_by_it),
        cmocka_unit_test(board_sections_fill_the_detail),
        cmocka_unit_test(a_derived_bin_has_every_other_section_and_needs_a_whole_one),
        cmocka_unit_test(zeros_and_warp_lanes_are_not_detail),
        cmocka_unit_test(the_sampling_pass_gives_lines_with_their_stalls),
        cmocka_unit_test(a_simulated_cores_trace_names_its_lanes_and_pairs_its_events),
        cmocka_unit_test(buffers_are_doubled_once_and_placed_at_the_users_line),
        cmocka_unit_test(a_bin_cut_anywhere_is_noticed),
        cmocka_unit_test(a_malformed_section_adds_nothing_and_spares_the_others),
        cmocka_unit_test(every_phrase_is_found_wherever_it_lies_in_a_line),
        cmocka_unit_test(the_programs_own_words_are_no_phrase),
        cmocka_unit_test(a_line_is_found_on_either_side_of_any_buffer_edge),
        cmocka_unit_test(findings_are_saved_as_they_were_loaded),
        cmocka_unit_test(later_findings_replace_only_what_they_hold),
        cmocka_unit_test(the_launcher_carries_every_short_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
