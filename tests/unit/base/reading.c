#include <criterion/criterion.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/formats/json.h"
#include "gate/base/formats/toml.h"
#include "gate/base/formats/xml.h"
#include "gate/base/formats/yaml.h"
#include "gate/base/tool.h"

#define BYTES(text)                                                                                \
    {                                                                                              \
        "file", text, sizeof text - 1                                                              \
    }

Test(text, a_byte_order_mark_decides_the_encoding)
{
    const Blob files[] = {BYTES("h\xC3\xA9"), BYTES("\xEF\xBB\xBFh\xC3\xA9"),
                          BYTES("\xFF\xFEh\0\xE9\0"), BYTES("\xFE\xFF\0h\0\xE9")};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Blob) text = text_decode(&files[i], NULL);
        cr_expect_str_eq(text->bytes, "hé");
    }
}

Test(text, a_nul_in_utf16_hides_nothing_after_it)
{
    g_autoptr(Blob) text = text_decode(&(Blob)BYTES("\xFF\xFEx\0\0\0y\0"), NULL);
    cr_expect_str_eq(text->bytes, "x\xEF\xBF\xBDy");
}

Test(text, clipping_never_splits_a_character)
{
    g_autofree char *clipped = text_clip("ééééé", 8);
    cr_expect_str_eq(clipped, "éé…");
}

Test(json, a_repeated_key_is_refused_with_its_line_and_without_the_text)
{
    g_autoptr(GError) error = NULL;
    cr_assert_null(json_parse(&(Blob)BYTES("{\"private\": 1,\n\"private\": 2}"), &error));
    cr_expect(g_str_has_prefix(error->message, "file:2:"));
    cr_expect_null(strstr(error->message, "private"));
}

Test(json, printed_text_holds_no_runner_command_and_reads_back_the_same)
{
    g_autoptr(json_t) value = json_pack("[s]", "###[error] \xC2\x9B");
    g_autofree char *text = json_format(value);
    g_autoptr(json_t) again = json_loads(text, 0, NULL);
    cr_expect(strstr(text, "##[") == NULL && g_str_is_ascii(text));
    cr_expect(json_equal(value, again));
}

static void expect_yaml_refusal(const char *text, const char *wanted)
{
    g_autoptr(GError) error = NULL;
    const Blob blob = blob_of_string("file", text);
    cr_assert_null(yaml_file_parse(&blob, &error));
    cr_expect_not_null(strstr(error->message, wanted), "%s", error->message);
}

Test(yaml, what_is_ambiguous_or_explosive_is_refused_with_its_place)
{
    expect_yaml_refusal("a: 1\nb: 2\na: 3\n", "file:3:1: the key `a` is repeated");
    expect_yaml_refusal("a:\n\tb: 1\n", "spaces, not tabs");
    expect_yaml_refusal("a:\u00a01\nb: 2\n", "line 1 has a no-break space");
    expect_yaml_refusal("a: &x [*x]\n", "no anchor");
    g_autofree char *deep = g_strnfill(30000, '[');
    expect_yaml_refusal(deep, "64 levels");
    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    expect_yaml_refusal(bomb->str, "aliases expand");
}

Test(yaml, a_maps_own_keys_win_over_merged_ones)
{
    const Blob blob = blob_of_string("file", "a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\n");
    g_autoptr(YamlFile) file = yaml_file_parse(&blob, NULL);
    const YamlNode *merged = yaml_get(file->documents->pdata[0], "b");
    cr_expect_str_eq(yaml_get_text(merged, "x"), "1");
    cr_expect_str_eq(yaml_get_text(merged, "y"), "3");
}

static void trace_open(void *trace, const char *name, G_GNUC_UNUSED Strings attributes,
                       G_GNUC_UNUSED unsigned line)
{
    g_string_append_printf(trace, "<%s>", name);
}

static void trace_close(void *trace, G_GNUC_UNUSED const char *name, const char *text)
{
    g_string_append_printf(trace, "%s.", text);
}

Test(xml, escape_bytes_are_read_and_entities_are_refused)
{
    const XmlHandler handler = {trace_open, trace_close};
    g_autoptr(GString) trace = g_string_new(NULL);
    cr_expect(xml_read(&(Blob)BYTES("<a><b>\033x&#27;&#65;</b></a>"), &handler, trace, NULL));
    cr_expect_str_eq(trace->str, "<a><b>\xEF\xBF\xBDx\xEF\xBF\xBD"
                                 "A..");
    cr_expect_not(
        xml_read(&(Blob)BYTES("<!DOCTYPE a [<!ENTITY e \"x\">]><a/>"), &handler, trace, NULL));
}

Test(file, reading_beneath_a_folder_refuses_links_pipes_climbing_and_size)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    cr_assert(chdir(root) == 0 && file_write("in/real", "12345", 5, NULL));
    cr_assert(symlink("real", "in/link") == 0 && symlink("in", "via") == 0 &&
              mkfifo("in/pipe", 0600) == 0);
    FOR_EACH_STRING(path,
                    STRINGS("in/link", "via/real", "in/pipe", "in/../in/real", "/in/real", "in"))
        cr_expect_null(file_read_beneath(root, path, KIB, NULL), "%s", path);
    cr_expect_null(file_read_beneath(root, "in/real", 4, NULL));
    g_autoptr(Blob) real = file_read_beneath(root, "in/real", 5, NULL);
    cr_expect_str_eq(real->bytes, "12345");
    cr_expect(file_remove_tree(root, NULL));
}

Test(file, a_tree_deeper_than_any_path_is_removed_and_links_are_not_followed)
{
    g_autofree char *root = g_dir_make_tmp(NULL, NULL);
    g_autofree char *outside = g_dir_make_tmp(NULL, NULL);
    cr_assert(chdir(outside) == 0 && file_write("kept", "", 0, NULL) && chdir(root) == 0);
    for (int i = 0; i < 2100; i++)
        cr_assert(mkdir("d", 0700) == 0 && chdir("d") == 0);
    cr_assert(symlink(outside, "link") == 0 && chmod(".", 0) == 0 && chdir(outside) == 0);
    cr_expect(file_remove_tree(root, NULL));
    cr_expect(access(root, F_OK) != 0 && access("kept", F_OK) == 0);
    file_remove_tree(outside, NULL);
}

Test(tool, one_that_hangs_is_stopped_and_named)
{
    g_autoptr(GError) error = NULL;
    cr_assert_null(tool_run(STRINGS("sleep", "600"), NULL, 1, &error));
    cr_expect_not_null(strstr(error->message, "`sleep` did not finish"));
}

Test(toml, a_letter_where_white_space_could_stand_is_read_as_a_letter)
{
    FOR_EACH_STRING(text, STRINGS("é = 1", "a = 1 Ж", "あ = 1", "\xEF\xB8\x80 = 1"))
        cr_expect_null(toml_parse(&(Blob){"file", text, strlen(text)}, NULL), "%s", text);
    g_autoptr(json_t) read = toml_parse(&(Blob)BYTES("a = \"\"\"\\\n  été\"\"\""), NULL);
    cr_expect_str_eq(json_get_text(read, "a"), "été");
}
