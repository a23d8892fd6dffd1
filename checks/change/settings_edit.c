#include "checks/change/settings_edit.h"

#include "checks/change/loosening.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

void settings_edit_free(SettingsEdit *edit)
{
    g_free(edit->key);
    g_free(edit);
}

static unsigned line_at(const Blob *blob, size_t offset)
{
    Line line = {0};
    while (line.next <= offset && text_next_line(blob, &line))
        continue;
    return line.number;
}

/* Finds the keys in the text one after the other, which is near enough to choose an edit by. */
static unsigned line_of_keys(const Blob *blob, Strings keys)
{
    size_t offset = 0;
    FOR_EACH_STRING(key, keys) {
        const char *found = memmem(blob->bytes + offset, blob->size - offset, key, strlen(key));
        if (found == NULL)
            break;
        offset = found - blob->bytes;
    }
    return line_at(blob, offset);
}

static const char *differing_key(const json_t *object, const json_t *other)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)object, key, value) {
        if (!json_equal(value, json_object_get(other, key)))
            return key;
    }
    return NULL;
}

/* The keys, joined by slashes, that lead to the first difference. */
static char *path_to_difference(const json_t *before, const json_t *after)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (;;) {
        const char *key = differing_key(before, after);
        if (key == NULL && (key = differing_key(after, before)) == NULL)
            return list_join(keys, "/");
        g_ptr_array_add(keys, (char *)key);
        before = json_object_get(before, key);
        after = json_object_get(after, key);
    }
}

static SettingsEdit *compare_documents(const SettingsFile *row, const json_t *before,
                                       const json_t *after, const Blob *text)
{
    Strings parts = row->parts != NULL ? row->parts : STRINGS("*");
    g_autoptr(json_t) old_parts = settings_select(before, parts);
    g_autoptr(json_t) new_parts = settings_select(after, parts);
    if (row->role == SETTINGS_COMMANDS ? differing_key(old_parts, new_parts) == NULL
                                       : json_equal(old_parts, new_parts))
        return NULL;
    if (text != NULL && !settings_may_loosen(text->path, old_parts, new_parts))
        return NULL;
    g_autofree char *path = path_to_difference(old_parts, new_parts);
    g_auto(GStrv) keys = g_strsplit(path, "/", -1);
    SettingsEdit *edit = g_new(SettingsEdit, 1);
    *edit = (SettingsEdit){g_strjoinv(".", keys), text ? line_of_keys(text, (Strings)keys) : 0};
    return edit;
}

typedef struct {
    size_t offset;
    char text[]; /* without its carriage returns */
} Passage;

static Passage *passage_new(const Blob *blob, size_t start, size_t end)
{
    Passage *passage = g_malloc0(sizeof(Passage) + end - start + 1);
    passage->offset = start;
    for (size_t from = start, to = 0; from < end; from++) {
        if (blob->bytes[from] != '\r' || blob->bytes[from + 1] != '\n')
            passage->text[to++] = blob->bytes[from];
    }
    return passage;
}

/* NULL if the pattern gives up. */
static GPtrArray *passages_of(const GRegex *pattern, const Blob *blob)
{
    g_autoptr(GPtrArray) passages = g_ptr_array_new_with_free_func(g_free);
    g_auto(RegexScope) scope = regex_scope_enter();
    g_autoptr(GMatchInfo) match = NULL;
    if (blob == NULL)
        return g_steal_pointer(&passages);
    for (regex_match_in(pattern, blob->bytes, blob->size, &match); g_match_info_matches(match);
         regex_next(match)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_ptr_array_add(passages, passage_new(blob, start, end));
    }
    return regex_check(NULL) ? g_steal_pointer(&passages) : NULL;
}

static SettingsEdit *compare_passages(const SettingsFile *row, const Blob *before,
                                      const Blob *after)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(row->passages, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GPtrArray) olds = passages_of(pattern, before);
    g_autoptr(GPtrArray) news = passages_of(pattern, after);
    if (olds == NULL || news == NULL)
        return g_new0(SettingsEdit, 1);
    if (row->role == SETTINGS_COMMANDS && olds->len == 0)
        return NULL;
    for (guint i = 0; i < MAX(olds->len, news->len); i++) {
        const Passage *old = list_at(olds, i);
        const Passage *new = list_at(news, i);
        if (old != NULL && new != NULL && text_equal(old->text, new->text))
            continue;
        SettingsEdit *edit = g_new0(SettingsEdit, 1);
        edit->line = new != NULL ? line_at(after, new->offset) : 0;
        return edit;
    }
    return NULL;
}

static bool is_readable(const Blob *blob)
{
    return blob == NULL ||
           (blob->size <= SETTINGS_SIZE_LIMIT && memchr(blob->bytes, '\0', blob->size) == NULL);
}

static bool has_hash_comments(const Blob *blob)
{
    return glob_match_path("{*.yml,*.yaml,.clang-tidy,*shellcheckrc,*pylintrc,.*ignore}",
                           path_name(blob->path));
}

/* Our tree of YAML has no types, so what differs only in those must not count as the same. */
static bool only_tightens_yaml(const Blob *before, const Blob *after)
{
    g_autoptr(json_t) old = settings_parse_yaml(before);
    g_autoptr(json_t) new = settings_parse_yaml(after);
    return old != NULL && new != NULL && !json_equal(old, new) &&
           !settings_may_loosen(after->path, old, new);
}

SettingsEdit *settings_edit_find(const SettingsFile *row, const Blob *before, const Blob *after)
{
    if (!is_readable(before) || !is_readable(after))
        return g_new0(SettingsEdit, 1);
    if (row->passages != NULL)
        return compare_passages(row, before, after);
    /* Even an empty file takes the place of the settings in the folders above. */
    if (row->parts == NULL && (before == NULL || after == NULL))
        return g_new0(SettingsEdit, 1);
    if (row->parts == NULL && only_tightens_yaml(before, after))
        return NULL;
    if (row->parts == NULL && has_hash_comments(after))
        return compare_passages(&(SettingsFile){.passages = SETTINGS_LINE_BUT("#")}, before, after);
    g_autoptr(json_t) old = before != NULL ? settings_parse(before) : json_object();
    g_autoptr(json_t) new = after != NULL ? settings_parse(after) : json_object();
    if (json_is_object(old) && json_is_object(new))
        return compare_documents(row, old, new, after);
    return g_new0(SettingsEdit, 1);
}
