#include "checks/tests/behavior/plan/implied.h"

#include "gate/base/regex.h"

enum { OPTIONS_LIMIT = 40 };

#define OPTIONS "(?:opts|options|config|settings)"
#define WORD "'[\\w-]*+'|\"[\\w-]*+\""

/* Those that are called, looked into or handed on: a test of one only asks whether it was given. */
static GTree *find_used_options(const char *text)
{
    const GRegex *use =
        REGEX("(?J)\\b" OPTIONS "\\??\\.(?<name>\\w++)(?:[(\\[.]|\\?\\.)|"
              "(?:\\.\\.\\.|\\bof |\\w\\(|, )" OPTIONS "\\??\\.(?<name>\\w++)[,)\\]]");
    GTree *names = string_map_new(NULL);
    FOR_EACH_MATCH(match, use, text) {
        g_autofree char *name = g_match_info_fetch_named(match, "name");
        string_map_add(names, name);
    }
    return names;
}

static void add_option(GTree *types, const char *name, const char *type)
{
    const char *known = g_tree_lookup(types, name) ?: "";
    if (*type != '\0' && strstr(known, type) == NULL && g_tree_nnodes(types) < OPTIONS_LIMIT &&
        strlen(known) < KIB)
        string_map_put(types, name, g_strdup_printf("%s|%s", known, type));
}

/* A case belongs to the last `switch` before it. */
static void add_cases(GTree *types, const char *text)
{
    const GRegex *label =
        REGEX("\\bswitch ?\\((?:" OPTIONS "\\??\\.(\\w++)\\))?|\\bcase (" WORD "):");
    g_autofree char *option = NULL;
    FOR_EACH_MATCH(match, label, text) {
        g_autofree char *value = g_match_info_fetch(match, 2);
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (text_empty(value))
            text_set(&option, name);
        else if (!text_empty(option))
            add_option(types, option, value);
    }
}

/* The fields of untyped options, by what the module asks of them. */
static char *find_options(const char *text)
{
    const GRegex *use =
        REGEX("(if \\(|!|&& |\\|\\| )?(?<!typeof )\\b" OPTIONS "\\??\\.(\\w++)"
              "(?: [!=]==? (true|false|" WORD ")| (?:\\?\\?|\\|\\|) (\\d++|'[^'\\\\]*')|(\\)| &&| "
              "\\? ))");
    g_autoptr(GTree) types = string_map_new(g_free);
    g_autoptr(GTree) used = find_used_options(text);
    FOR_EACH_MATCH(match, use, text) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *value = g_match_info_expand_references(match, "\\3\\4", NULL);
        bool is_tested = *value == '\0' && (*parts[1] != '\0' || !g_str_has_suffix(parts[0], ")"));
        bool is_flag = g_ascii_isalpha(*value) || (is_tested && !string_map_has(used, parts[2]));
        add_option(types, parts[2],
                   is_flag                   ? "boolean"
                   : g_ascii_isdigit(*value) ? "number"
                                             : value);
    }
    add_cases(types, text);
    g_autoptr(GString) fields = g_string_new(NULL);
    FOR_EACH_NODE(node, types)
        g_string_append_printf(fields, "%s?: %s;", (char *)g_tree_node_key(node),
                               (char *)g_tree_node_value(node) + 1);
    return fields->len > 0 ? g_strdup_printf("{%s}", fields->str) : NULL;
}

char *implied_by_name(const Module *module, const DriverLanguage *language, const char *name)
{
    if (language->has_records)
        return regex_finds(REGEX("^_?" OPTIONS "$"), name) ? find_options(module->scrubbed) : NULL;
    return regex_finds(REGEX("^iterables?$"), name) ? g_strdup("Iterable[int]") : NULL;
}

/* The start of a body, up to where the name may come to mean something else. */
static char *find_scope(const char *body, const char *name)
{
    const GRegex *binding =
        REGEX("=>|\\b(?:def|function|lambda)\\b|\\bas (\\w++)|"
              "(?<![.\\w$])([\\w$][\\w$, ]*+)[])} ]*+:?=(?!=)|\\bfor \\(?([\\w$, ([{]++)");
    char *code =
        regex_remove(REGEX("(?s)^\\s*\\w?(\"\"\"|''').*?\\1|(?<=\\s)(?://|# )[^\\n]*"), body);
    FOR_EACH_MATCH(match, binding, code) {
        g_autofree char *bound = g_match_info_expand_references(match, "\\1\\2\\3", NULL);
        g_autoptr(GTree) names = string_map_new(NULL);
        regex_collect(REGEX("([\\w$]++)"), bound, names);
        int start = 0;
        if ((*bound == '\0' || string_map_has(names, name)) &&
            g_match_info_fetch_pos(match, 0, &start, NULL)) {
            code[start] = '\0';
            break;
        }
    }
    return code;
}

char *implied_by_checks(const char *body, const char *name)
{
    /* A check, with the parameter as its `name`; and the types that pass it, or NULL for `type`. */
    const struct {
        const GRegex *check;
        const char *types;
    } rows[] = {
        {REGEX("\\bisinstance\\((?<name>\\w++), *+\\(?(?<type>[\\w.,| ]++)"), NULL},
        {REGEX("\\btypeof (?<name>[\\w$]++) [!=]==? ['\"](?<type>\\w++)"), NULL},
        {REGEX("(?<![.\\w$])(?<name>[\\w$]++) instanceof (?<type>\\w++)"), NULL},
        {REGEX("(?<![.\\w])(?<name>\\w++) is (?:not )?None\\b"), "None"},
        {REGEX("(?<![.\\w$])(?<name>[\\w$]++) [!=]==? (?<type>null|undefined)\\b"), NULL},
        {REGEX("\\bfspath\\((?<name>\\w++)\\)"), "str|Path"},
    };
    g_autofree char *scope = find_scope(body, name);
    g_autoptr(GString) types = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        FOR_EACH_MATCH(match, rows[i].check, scope) {
            g_autofree char *own = g_match_info_fetch_named(match, "name");
            g_autofree char *type =
                g_strdup(rows[i].types) ?: g_match_info_fetch_named(match, "type");
            if (text_equal(own, name))
                g_string_append_printf(types, "|%s", g_strdelimit(type, ",", '|'));
        }
    }
    return g_strdup(types->str);
}
