#include "gate/forge/review/codeowners.h"

#include "gate/base/glob.h"
#include "gate/base/regex.h"

enum { OWNER_LIMIT = 20 };

typedef struct {
    unsigned section;
    char *pattern;
    GStrv owners;
} OwnerRule;

static void entry_free(void *data)
{
    OwnerRule *entry = data;
    g_free(entry->pattern);
    g_strfreev(entry->owners);
    g_free(entry);
}

/* Addresses are left out: a forge does not make a mention of them. */
static GStrv parse_owners(const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    g_autoptr(GStrvBuilder) owners = g_strv_builder_new();
    for (char **word = words; *word != NULL && (*word)[0] != '#'; word++) {
        if ((*word)[0] == '@')
            g_strv_builder_add(owners, *word);
    }
    return g_strv_builder_end(owners);
}

static GPtrArray *parse(const Blob *file)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    unsigned section = 0;
    g_autofree char *section_owners = g_strdup("");
    for (Line line = {0}; text_next_line(file, &line);) {
        g_autofree char *text = g_strstrip(g_strndup(line.start, line.length));
        g_auto(GStrv) heading =
            regex_groups(REGEX("^\\^?\\[[^]]++\\](?:\\[\\d++\\])?(\\s.*|)$"), text);
        g_auto(GStrv) rule = regex_groups(REGEX("^(?!#)((?:\\\\.|\\S)++)(.*)"), text);
        if (heading != NULL) {
            section++;
            text_set(&section_owners, heading[1]);
        } else if (rule != NULL) {
            OwnerRule *entry = g_new(OwnerRule, 1);
            const char *owners = strchr(rule[2], '@') != NULL ? rule[2] : section_owners;
            *entry = (OwnerRule){section, g_strdup(rule[1]), parse_owners(owners)};
            g_ptr_array_add(entries, entry);
        }
    }
    return entries;
}

static void add_owners(GPtrArray *found, const OwnerRule *entry)
{
    FOR_EACH_STRING(owner, entry->owners) {
        if (found->len < OWNER_LIMIT && !list_has_string(found, owner))
            g_ptr_array_add(found, g_strdup(owner));
    }
}

/* Unlike in .gitignore, a last star stands only for the files directly in its folder. */
static bool matches_glob(const char *pattern, const char *path)
{
    if (!glob_match_path(pattern, path))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    return !g_str_has_suffix(pattern, "/*") || strstr(pattern, "**") != NULL ||
           text_equal(folder, ".") || !glob_match_path(pattern, folder);
}

static void find_by_glob(const GPtrArray *entries, const char *path, GPtrArray *found)
{
    unsigned decided = G_MAXUINT;
    for (size_t i = entries->len; i-- > 0;) {
        const OwnerRule *entry = entries->pdata[i];
        if (entry->section != decided && matches_glob(entry->pattern, path)) {
            decided = entry->section;
            add_owners(found, entry);
        }
    }
}

static void find_by_regex(const OwnerRule *entry, Strings paths, GPtrArray *found)
{
    bool negated = entry->pattern[0] == '!';
    /* Gitea takes one level of backslashes away before it compiles a pattern. */
    g_autofree char *plain = regex_replace(REGEX("\\\\(.)"), entry->pattern + negated, "\\1");
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", plain);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    FOR_EACH_STRING(path, regex != NULL ? paths : NULL) {
        if (regex_finds(regex, path) != negated)
            add_owners(found, entry);
    }
}

GStrv codeowners_find(const Blob *file, bool regex, Strings paths)
{
    g_autoptr(Blob) text = text_decode(file, NULL);
    if (text == NULL)
        return NULL;
    g_autoptr(GPtrArray) entries = parse(text);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (regex) {
        FOR_EACH(const OwnerRule, entry, entries)
            find_by_regex(entry, paths, found);
    } else {
        FOR_EACH_STRING(path, paths)
            find_by_glob(entries, path, found);
    }
    if (found->len == 0)
        return NULL;
    g_ptr_array_add(found, NULL);
    return (GStrv)g_ptr_array_steal(found, NULL);
}
