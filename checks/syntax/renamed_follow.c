#include "checks/syntax/renamed_internal.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

/* A text as words and single other bytes, so that a line diff can compare two word by word. */
typedef struct {
    GPtrArray *tokens;
    GStringChunk *texts;
    GString *lines;
} Tokens;

static void tokens_clear(Tokens *tokens)
{
    g_ptr_array_unref(tokens->tokens);
    g_string_chunk_free(tokens->texts);
    g_string_free(tokens->lines, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tokens, tokens_clear)

static bool is_word(const char *token)
{
    return g_ascii_isalnum(*token) || *token == '_';
}

static Tokens tokens_read(const char *text)
{
    Tokens read = {g_ptr_array_new(), g_string_chunk_new(4 * KIB), g_string_new(NULL)};
    for (const char *start = text, *end; *start != '\0'; start = end) {
        for (end = start + 1; is_word(start) && is_word(end);)
            end++;
        char *token = g_string_chunk_insert_len(read.texts, start, end - start);
        g_ptr_array_add(read.tokens, token);
        g_string_append(read.lines, *token == '\n' ? "" : token);
        g_string_append_c(read.lines, '\n');
    }
    return read;
}

/* Some tokens in a row. */
typedef struct {
    const GPtrArray *tokens;
    size_t start, end;
} Span;

static const char *only_name(GTree *names)
{
    return names != NULL && g_tree_nnodes(names) == 1 ? g_tree_node_key(g_tree_node_first(names))
                                                      : NULL;
}

static void append_span(GString *text, Span span)
{
    for (size_t i = span.start; i < span.end; i++)
        g_string_append(text, span.tokens->pdata[i]);
}

char *renamed_apply(const Renamed *renamed, const char *text)
{
    g_auto(Tokens) read = tokens_read(text);
    GString *result = g_string_new(NULL);
    FOR_EACH(const char, token, read.tokens) {
        GTree *names = g_tree_lookup(renamed->maps[RENAMED_FORWARDS].symbols, token);
        g_string_append(result, only_name(names) ?: token);
    }
    return g_string_free(result, false);
}

/* The span with the rest of its line, up to a limit that keeps the time linear. */
static Span widen(Span span)
{
    enum { REACH = 100 };
    size_t first = span.start - MIN(span.start, REACH);
    size_t last = MIN(span.tokens->len, span.end + REACH);
    while (span.start > first && *(const char *)span.tokens->pdata[span.start - 1] != '\n')
        span.start--;
    while (span.end < last && *(const char *)span.tokens->pdata[span.end] != '\n')
        span.end++;
    return span;
}

static bool spells_path(Span span, GTree *parts)
{
    for (size_t i = span.start; i < span.end; i++) {
        const char *token = span.tokens->pdata[i];
        if (is_word(token) ? parts == NULL || !string_map_has(parts, token)
                           : strchr("./:\\-", *token) == NULL)
            return false;
    }
    return true;
}

/* Whether the edit only rewrites the way to something on its line that has moved. */
static bool follows_move(const NameMaps *maps, Span old, Span new)
{
    const Span line = widen(old);
    for (size_t i = line.start; i < line.end; i++) {
        const char *name = line.tokens->pdata[i];
        GTree *left = g_tree_lookup(maps->left, name);
        if (left != NULL && spells_path(old, left) &&
            spells_path(new, g_tree_lookup(maps->taken, name)))
            return true;
    }
    return false;
}

static const char *find_among(GTree *names, GTree *written)
{
    for (GTreeNode *node = names ? g_tree_node_first(names) : NULL; node != NULL;
         node = g_tree_node_next(node)) {
        if (string_map_has(written, g_tree_node_key(node)))
            return g_tree_node_key(node);
    }
    return NULL;
}

/* Text in quotes is a value that a test may expect, unless its line uses it to name code. */
static bool is_value(const GPtrArray *tokens, size_t index)
{
    static const char *const naming[] = {"import",       "require", "from",
                                         "include",      "patch",   "mock",
                                         "spyOn",        "setattr", "require_relative",
                                         "getattr",      "stub",    "import_module",
                                         "importorskip", NULL};
    const Span line = widen((Span){tokens, index, index});
    char quote = '\0';
    for (size_t i = line.start; i < index; i++) {
        const char *token = tokens->pdata[i];
        if (quote == '\0' && strings_contain(naming, token))
            return false;
        if (quote == '\0' ? strchr("\"'", *token) != NULL : *token == quote)
            quote = quote == '\0' ? *token : '\0';
    }
    /* A lone quote is a lifetime or an apostrophe. */
    for (size_t i = index; quote != '\0' && i < line.end; i++) {
        if (*(const char *)tokens->pdata[i] == quote)
            return true;
    }
    return false;
}

static void append_renamed(GString *text, const NameMaps *maps, Span old, Span new)
{
    g_autoptr(GTree) written = string_map_new(NULL);
    for (size_t i = new.start; i < new.end; i++)
        string_map_put(written, new.tokens->pdata[i], NULL);
    for (size_t i = old.start; i < old.end; i++) {
        const char *token = old.tokens->pdata[i];
        GTree *symbols = g_tree_lookup(maps->symbols, token);
        const char *name = find_among(symbols, written)
                               ?: find_among(g_tree_lookup(maps->parameters, token), written);
        if (name == NULL && !string_map_has(written, token))
            name = only_name(symbols);
        g_string_append(text, name != NULL && !is_value(old.tokens, i) ? name : token);
    }
}

char *renamed_follow(const Renamed *renamed, RenameDirection direction, const char *from,
                     const char *to)
{
    const NameMaps *maps = &renamed->maps[direction];
    g_autofree char *regrouped = renamed_regroup_imports(maps, from, to);
    g_auto(Tokens) old = tokens_read(regrouped);
    g_auto(Tokens) new = tokens_read(to);
    const Blob before = {"", old.lines->str, old.lines->len};
    const Blob after = {"", new.lines->str, new.lines->len};
    g_autoptr(Hunks) hunks = hunks_between(&before, &after, NULL);
    GString *text = g_string_new(NULL);
    size_t done = 0;
    for (size_t i = 0; hunks != NULL && i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        const Span removed = {old.tokens, hunk->old_start - 1,
                              hunk->old_start - 1 + hunk->old_count};
        const Span added = {new.tokens, hunk->new_start - 1, hunk->new_start - 1 + hunk->new_count};
        append_span(text, (Span){old.tokens, done, removed.start});
        if (follows_move(maps, removed, added) && !is_value(old.tokens, removed.start))
            append_span(text, added);
        else
            append_renamed(text, maps, removed, added);
        done = removed.end;
    }
    append_span(text, (Span){old.tokens, done, old.tokens->len});
    return g_string_free(text, false);
}
