#include "checks/project/embedded.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"

/* Each line that is not found costs a search to the end of the file. */
enum { MISS_LIMIT = 32 };

typedef struct {
    const Blob *file;
    GString *text, *code, *shell;
    GArray *lines;
    const char *cursor; /* in the file, at the last line that was found */
    unsigned line, misses;
} NotebookReader;

bool embedded_is_notebook(const char *path)
{
    return regex_finds(REGEX("(?i)\\.ipynb\\z"), path);
}

bool embedded_may_be_in(const char *path)
{
    return regex_finds(REGEX("(?i)\\.(ipynb|vue|svelte|astro|html?)\\z"), path);
}

void embedded_free(Embedded *embedded)
{
    g_clear_pointer(&embedded->text, blob_free);
    g_clear_pointer(&embedded->code, blob_free);
    g_clear_pointer(&embedded->shell, blob_free);
    g_clear_pointer(&embedded->lines, g_array_unref);
    g_free(embedded);
}

unsigned embedded_file_line(const GArray *lines, unsigned line)
{
    if (lines == NULL)
        return line;
    return line >= 1 && line <= lines->len ? g_array_index(lines, unsigned, line - 1) : 0;
}

static Blob *take_text(GString *text, const char *path, const char *extension)
{
    g_autofree char *name = g_strconcat(path, extension, NULL);
    size_t size = text->len;
    return blob_new_take(name, g_string_free(text, false), size);
}

/* The parser keeps no places, so each piece is looked for in the file. */
static void seek(NotebookReader *reader, const char *written)
{
    const char *end = reader->file->bytes + reader->file->size;
    const char *found = reader->misses < MISS_LIMIT
                            ? memmem(reader->cursor, end - reader->cursor, written, strlen(written))
                            : NULL;
    reader->misses += found == NULL;
    for (; found != NULL && reader->cursor < found + strlen(written); reader->cursor++)
        reader->line += *reader->cursor == '\n';
}

/* `!ls` goes to a shell, `%time f()` runs its rest, and `%cd x` and `f?` are not code. */
static void add_line(NotebookReader *reader, const char *line, bool is_shell, bool is_code)
{
    g_auto(GStrv) escape =
        regex_groups(REGEX("^(\\s*+)(?:[\\w, ]++=\\s*+)?(?:!!?+(?!=)|%s[xc] |%system )(.*)"), line);
    g_autofree char *timed = regex_replace(
        REGEX("^(\\s*+)%%?(?:time(?:it)?|prun)(?: ++-\\w ?\\d*+)*+(?: ++|$)"), line, "\\1");
    g_autofree char *code =
        regex_replace(REGEX("^(\\s*+)(?:(?:[\\w, ]++=\\s*+)?%%?[a-z].*|\\?.*|[\\w.]++\\?++\\s*+$)"),
                      timed, "\\1pass");
    g_string_append_printf(reader->text, "%s\n", line);
    g_string_append_printf(reader->shell, "%s\n", is_shell ? line : escape ? escape[2] : "");
    if (is_code && escape != NULL)
        g_string_append_printf(reader->code, "%spass\n", escape[1]);
    else
        g_string_append_printf(reader->code, "%s\n", is_code ? code : "");
}

static void add_piece(NotebookReader *reader, const json_t *piece, GString *source)
{
    g_autofree char *written = json_dumps(piece, JSON_ENCODE_ANY);
    if (!json_is_string(piece))
        return;
    seek(reader, written);
    for (const char *at = json_string_value(piece); *at != '\0'; at++) {
        if (source->len == 0 || source->str[source->len - 1] == '\n')
            g_array_append_val(reader->lines, reader->line);
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(source, *at == '\r' ? '\n' : *at);
    }
}

static void add_cell(NotebookReader *reader, const json_t *cell, bool wants_foreign)
{
    const char *key = json_object_get(cell, "source") != NULL ? "source" : "input";
    g_autofree char *written = g_strdup_printf("\"%s\"", key);
    seek(reader, written);
    if (!text_equal(json_get_text(cell, "cell_type"), "code"))
        return;
    g_autoptr(GString) source = g_string_new(NULL);
    guint first = reader->lines->len;
    add_piece(reader, json_object_get(cell, key), source);
    FOR_EACH_ITEM(piece, json_object_get(cell, key))
        add_piece(reader, piece, source);
    g_array_append_val(reader->lines, reader->line);
    bool is_foreign =
        regex_finds(REGEX("^\\s*+%%(?!time|capture|prun|debug|python|pypy|ipytest)"), source->str);
    bool is_shell = regex_finds(REGEX("^\\s*+%%(?:script ++)?(?:ba|z)?sh\\b"), source->str);
    bool is_code =
        !is_foreign || regex_finds(REGEX("^\\s*+%%(?:write)?file .*\\.py\\b"), source->str);
    g_string_append_c(source, '\n');
    Blob text = {"", source->str, is_foreign == wants_foreign ? source->len : 0};
    Line line = {0};
    while (text_next_line(&text, &line)) {
        g_autofree char *typed = g_strndup(line.start, line.length);
        add_line(reader, typed, is_shell, is_code);
    }
    g_array_set_size(reader->lines, first + line.number);
}

static void add_cells(NotebookReader *reader, const json_t *notebook, bool wants_foreign)
{
    reader->cursor = reader->file->bytes;
    reader->line = 1;
    FOR_EACH_ITEM(cell, json_object_get(notebook, "cells"))
        add_cell(reader, cell, wants_foreign);
    FOR_EACH_ITEM(sheet, json_object_get(notebook, "worksheets")) {
        FOR_EACH_ITEM(cell, json_object_get(sheet, "cells"))
            add_cell(reader, cell, wants_foreign);
    }
}

static const char *notebook_extension(const json_t *notebook)
{
    const json_t *kernel = json_object_get(json_object_get(notebook, "metadata"), "kernelspec");
    const char *language = json_get_text(kernel, "language");
    if (language == NULL || regex_finds(REGEX("(?i)py"), json_get_text(kernel, "name")) ||
        regex_finds(REGEX("(?i)py"), language))
        return ".py";
    if (regex_finds(REGEX("(?i)^(java|type)script$"), language))
        return ".ts";
    return text_equal(language, "bash") ? ".sh" : ".txt";
}

static Embedded *read_notebook(const Blob *file, GError **error)
{
    g_autoptr(json_t) notebook = file->size > 0 ? json_parse(file, error) : json_object();
    if (notebook == NULL)
        return NULL;
    NotebookReader reader = {file, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL),
                             g_array_new(false, true, sizeof(unsigned))};
    /* Cells in another language come last, so the others' lines are numbered as ruff does it. */
    add_cells(&reader, notebook, false);
    add_cells(&reader, notebook, true);
    Embedded *embedded = g_new(Embedded, 1);
    *embedded = (Embedded){take_text(reader.text, file->path, ""),
                           take_text(reader.code, file->path, notebook_extension(notebook)),
                           take_text(reader.shell, file->path, ".sh"), reader.lines};
    return embedded;
}

static void append_line_ends(GString *code, const char *start, const char *end)
{
    for (; start < end; start++) {
        if (*start == '\n')
            g_string_append_c(code, '\n');
    }
}

static Embedded *read_page(const Blob *file)
{
    const GRegex *script =
        REGEX("(?is)<!--(?:[^-]++|-(?!->))*+(*SKIP)(*FAIL)|(?|\\A---\\r?\\n((?:(?!---)[^\\n]*+\\n)*"
              "+)(?=---)|"
              "<script\\b(?![^>]{0,1000}\\stype=[\"']?+(?!module|[\\w/-]*(?:script|babel|jsx)))"
              "(?:=\"[^\"\\n]{0,200}+\"|[^>])*+(?:>|\\z)"
              "((?:[^<]++|<(?!/script))*+))");
    GString *code = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0;
    for (regex_match_in(script, file->bytes, file->size, &match); g_match_info_matches(match);
         regex_next(match)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 1, &start, &end);
        append_line_ends(code, file->bytes + done, file->bytes + start);
        g_string_append_c(code, ';');
        g_string_append_len(code, file->bytes + start, end - start);
        done = end;
    }
    Embedded *embedded = g_new0(Embedded, 1);
    embedded->text = take_text(g_string_new_len(file->bytes, (gssize)file->size), file->path, "");
    embedded->code = take_text(code, file->path, ".ts");
    return embedded;
}

Embedded *embedded_read(const Blob *file, GError **error)
{
    return embedded_is_notebook(file->path) ? read_notebook(file, error) : read_page(file);
}
