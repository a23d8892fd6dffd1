#include "checks/change/parses.h"

#include "checks/change/change.h"
#include "checks/change/parsing/formats.h"
#include "checks/project/path_kind.h"
#include "gate/base/regex.h"
#include "gate/git/parallel_read.h"

#define PARSES_SIZE_LIMIT (32 * MIB)

typedef struct {
    const char *names; /* a pattern for the path */
    FormatTest *test;
    /* The test is stricter than some of the file's readers, so it holds only for a file that has
     * passed it before. */
    bool needs_base;
    FormatTest *settles; /* a later test that a file cannot fail once it has passed this one */
} Format;

#define COMMENTED_JSON                                                                             \
    "(\\.jsonc|(^|/)(\\.[^/]*/.*|\\.[^/]*|[^/]*(config|lint|rc|settings)[^/"                       \
    "]*|deno|turbo|nx|rush|typedoc)\\.json)\\z"

static const Format formats[] = {
    /* Prose and patches may show such markers. */
    {"(?i)^(?!.*\\.(mdx?|rst|adoc|txt|patch|diff|snap)\\z)", format_merged},
    {"^(?!.*" COMMENTED_JSON ").*\\.json\\z", format_json, true, format_commented_json},
    {"\\.jsonc?\\z", format_commented_json},
    {"\\.ya?ml\\z", format_yaml},
    {"\\.toml\\z|(^|/)Pipfile\\z", format_toml},
    {"\\.(xml|xsd|xslt?|xaml|resx|(cs|fs|vb|vcx)proj|props|targets)\\z", format_xml},
    {"\\.ipynb\\z", format_notebook},
    {"\\.(tf|tofu|tfvars|hcl)\\z", format_terraform},
    {"\\.(pyi?|go|java|rs|rb|php|[cm]?js|(ba)?sh)\\z|(^|/)[^./]+\\z", format_grammar},
    /* These grammars refuse some valid code. */
    {"\\.([cm]?tsx?|jsx|cs|kts?)\\z", format_grammar, true, format_grammar_or_brackets},
    {"\\.([cm]?tsx?|jsx|cs|kts?)\\z", format_grammar_or_brackets},
    {"\\.(c|cc|cpp|cxx|h|hh|hpp|m|mm|proto|s?css|less)\\z", format_brackets},
    {"\\.(swift|scala|dart|groovy|gradle|sol|zig)\\z", format_brackets, true},
};

typedef struct {
    const ChangedFile *file;
    GError *fault; /* NULL unless the change makes the file malformed */
} Parsed;

static void parsed_free(void *data)
{
    g_clear_error(&((Parsed *)data)->fault);
    g_free(data);
}

static Blob *load_text(View *view, const TreeFile *file)
{
    return text_decode_take(view_load(view, file, PARSES_SIZE_LIMIT, NULL), NULL);
}

static bool was_well_formed(View *view, const ChangedFile *file, const Format *format)
{
    if (!tree_file_is_regular(&file->before) || !pattern_finds(format->names, file->before.path))
        return !format->needs_base && !path_resembles_test(file->path) &&
               !path_is_peripheral(file->path);
    g_autoptr(Blob) before = load_text(view, &file->before);
    return before != NULL && format->test(before, NULL);
}

static void parse_file(void *item, View *view, const void *codebase)
{
    Parsed *parsed = item;
    const ChangedFile *file = parsed->file;
    const Revision *revision = codebase_revision(codebase, file->path);
    bool fits_grammar =
        revision != NULL && revision->after != NULL && revision->after->is_well_formed;
    g_autoptr(Blob) after = NULL;
    FormatTest *settled = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && parsed->fault == NULL; i++) {
        if (formats[i].test == settled || !pattern_finds(formats[i].names, file->path) ||
            (fits_grammar &&
             (formats[i].test == format_grammar || formats[i].test == format_grammar_or_brackets)))
            continue;
        if (after == NULL && (after = load_text(view, &file->after)) == NULL)
            return;
        if (g_str_has_prefix(after->bytes, "version https://git-lfs."))
            return;
        g_autoptr(GError) why = NULL;
        if (formats[i].test(after, &why))
            settled = formats[i].settles;
        else if (error_is(why, GATE_ERROR_INPUT) && was_well_formed(view, file, &formats[i]))
            parsed->fault = g_steal_pointer(&why);
    }
}

static void report(const Parsed *parsed, FindingList *findings)
{
    const ChangedFile *file = parsed->file;
    const char *message = parsed->fault->message;
    g_auto(GStrv) parts = regex_groups(
        REGEX("(?s)^(?::(\\d++))?(?::\\d++)?:? ?(.*)"),
        g_str_has_prefix(message, file->path) ? message + strlen(file->path) : message);
    Finding *finding = finding_add(
        findings, RULE_SYNTAX, SEVERITY_MEDIUM, "This file %s: %s",
        file->before.mode == FILE_ABSENT ? "does not parse" : "no longer parses", parts[2]);
    finding_place(finding, file->path, g_ascii_strtoull(parts[1], NULL, 10));
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
}

void parses_report(const Codebase *codebase, const GPtrArray *files, FindingList *findings)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(parsed_free);
    FOR_EACH(const ChangedFile, file, files) {
        if (tree_file_is_regular(&file->after) && !path_is_fixture(file->path) &&
            file_kind_of(&file->after) != KIND_ASSET && strstr(file->path, "{{") == NULL &&
            !object_id_equal(&file->before.id, &file->after.id))
            g_ptr_array_add(all, g_memdup2(&(Parsed){file}, sizeof(Parsed)));
    }
    view_read_in_parallel(codebase->input->view, all, 0, parse_file, codebase);
    FOR_EACH(const Parsed, parsed, all) {
        if (parsed->fault != NULL)
            report(parsed, findings);
    }
}
