#include "checks/change/api/signature.h"
#include "checks/change/api/uses.h"
#include "checks/change/names/standard.h"
#include "gate/base/regex.h"

enum { CALL_SIZE_LIMIT = 1024, CALLS_LIMIT = 32, CONTEXT_SIZE = 120 };

bool uses_is_manual(const char *path)
{
    return pattern_finds(
               "(?i)\\.(mdx?|markdown|rst|adoc)\\z|(^|/)docs?/.*\\.txt\\z|(^|/)readme(\\.txt)?\\z",
               path) &&
           !pattern_finds("(?i)change(log|s|set)|history|news|release|migrat|upgrad|deprecat|"
                          "whats.?new|(^|/)(adrs?|rfcs?|blog|_?posts|plans?|proposals?|archived?|"
                          "decisions|versioned_docs|v?\\d[\\d.x]*)[/.]",
                          path);
}

static void append_spans(GString *code, const Line *line)
{
    bool is_inside = false;
    for (size_t i = 0; i < line->length; i++) {
        bool is_tick = line->start[i] == '`';
        is_inside ^= is_tick && (i == 0 || line->start[i - 1] != '`');
        g_string_append_c(code, is_inside || is_tick ? line->start[i] : ' ');
    }
}

static Hunks *edits_of(Codebase *codebase, const Blob *text)
{
    const ChangedFile *file = change_find_file(codebase->input->change, text->path);
    g_autofree char *before =
        file != NULL ? project_text(codebase->input->view, &file->before) : NULL;
    const Blob old = blob_of_string(text->path, before ?: "");
    return file != NULL ? hunks_between(&old, text, NULL) : NULL;
}

char *uses_code_of_manual(Codebase *codebase, const TreeFile *file)
{
    g_autofree char *whole = project_text(codebase->input->view, file);
    const Blob text = blob_of_string(file->path, whole ?: "");
    g_autoptr(Hunks) hunks = edits_of(codebase, &text);
    GString *code = g_string_new(NULL);
    bool is_fenced = false;
    for (Line line = {0}; text_next_line(&text, &line); g_string_append_c(code, '\n')) {
        bool is_fence = regex_finds_in(REGEX("^\\s*+(```|~~~)"), line.start, line.length);
        is_fenced ^= is_fence;
        if (is_fence || (hunks != NULL && hunks_add_lines(hunks, line.number, line.number)) ||
            regex_finds_in(REGEX("(?i)\\b(removed|renamed|deprecated|no longer|formerly|previously|"
                                 "replaced|used to|instead of)\\b"),
                           line.start, line.length))
            continue;
        if (is_fenced || regex_finds_in(REGEX("^(>>> |\\.\\. [\\w:]++:|(   |\\t)[^`]*+$)"),
                                        line.start, line.length))
            g_string_append_len(code, line.start, (gssize)line.length);
        else
            append_spans(code, &line);
    }
    return g_string_free(code, FALSE);
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '-';
}

/* Reads a call as the code of the broken file's language. */
static bool is_stale_call(const Break *broken, const char *rest)
{
    g_autofree char *near = g_strndup(rest, strnlen(rest, CALL_SIZE_LIMIT));
    g_autofree char *arguments = regex_capture(REGEX("^(\\((?:[^()`]++|(?1))*+\\))"), near);
    /* `total()` and `total(...)` only name the function. */
    if (arguments == NULL || regex_finds(REGEX("^\\(\\s*+\\)|\\.\\.\\.|…|\\[,"), arguments))
        return false;
    Family family = broken->dialect->family;
    bool needs_function = family == FAMILY_GO || family == FAMILY_C;
    char *text = g_strdup_printf("%sf%s;%s",
                                 family == FAMILY_PHP  ? "<?php "
                                 : family == FAMILY_GO ? "func g() {"
                                 : needs_function      ? "void g() {"
                                                       : "",
                                 arguments, needs_function ? "}" : "");
    g_autoptr(Source) source =
        source_read(blob_new_take(broken->revision->file->path, text, strlen(text)), false);
    const Leaf *callee =
        source != NULL ? source_leaf(source, source_word(source, "f")->first) : NULL;
    return callee != NULL && !source->has_errors &&
           signatures_break_call(broken->before, broken->after, source, callee + 1, false);
}

/* The names of the folders and the file that hold it, any of which may qualify it. */
static bool is_own_qualifier(const Break *broken, const char *qualifier)
{
    g_auto(GStrv) parts = g_strsplit_set(broken->module, "/.", -1);
    return broken->owner != NULL ? g_ascii_strcasecmp(qualifier, broken->owner) == 0
                                 : strings_contain((Strings)parts, qualifier);
}

/* `lead` is the start of the line, and `rest` what follows the name. */
static bool means_it(const Break *broken, const char *lead, const char *rest)
{
    bool is_telling = regex_finds(REGEX("[a-z][_A-Z]|[A-Z]_"), broken->name);
    bool is_unique = !broken->has_namesake && !broken->is_forwarded &&
                     !standard_has_member(broken->name) &&
                     !standard_has_global(broken->dialect->family, broken->name);
    g_autofree char *qualifier = regex_capture(REGEX("(\\w*+)(?:\\.|::|->|#)\\z"), lead);
    g_autofree char *from =
        regex_capture(REGEX("\\bfrom [\\w.]*?(\\w++) import [\\w, (]*+\\z"), lead);
    if (from != NULL || (qualifier != NULL && is_own_qualifier(broken, qualifier))) {
        g_autofree char *nearest = regex_capture(
            REGEX("([^/.]*+)(?:/(?:index|__init__))?(?:\\.[^/]*+)?\\z"), broken->module);
        return broken->owner != NULL
                   ? from == NULL && !(broken->may_inherit && broken->has_namesake)
                   : text_equal(from ?: qualifier, nearest) ||
                         (is_unique && is_own_qualifier(broken, from ?: qualifier));
    }
    bool is_called = *rest == '(';
    if (qualifier != NULL)
        return is_unique && is_called && (is_telling || broken->owner == NULL);
    bool is_listed = regex_finds(REGEX("\\b(import|const|let|var) \\{[\\w, ]*+\\z"), lead);
    return is_unique && (broken->owner == NULL || is_telling) &&
           (is_called || is_listed ||
            (is_telling && broken->owner == NULL && *rest == '`' && g_str_has_suffix(lead, "`")));
}

/* A manual that defines the name is about its own example. */
static bool is_definition(const char *lead)
{
    return regex_finds(
        REGEX("\\b(def|function|func|fn|fun|class|const|let|var|type|interface) \\z"), lead);
}

unsigned uses_in_manual(const Break *broken, const char *code)
{
    unsigned found = 0;
    unsigned line = 1;
    unsigned calls = 0;
    const char *start = code;
    const char *counted = code;
    for (const char *at = code; broken->kind != BREAK_MODULE && (at = strstr(at, broken->name));
         at++) {
        const char *rest = at + strlen(broken->name);
        if ((at > code && is_word_byte(at[-1])) || is_word_byte(*rest))
            continue;
        for (; counted < at; counted++) {
            line += *counted == '\n';
            start = *counted == '\n' ? counted + 1 : start;
        }
        size_t size = MIN(at - start, CONTEXT_SIZE);
        g_autofree char *lead = g_strndup(at - size, size);
        if (is_definition(lead))
            return 0;
        if (found == 0 && means_it(broken, lead, rest) &&
            (broken->kind == BREAK_NAME || (++calls <= CALLS_LIMIT && is_stale_call(broken, rest))))
            found = line;
    }
    return found;
}
