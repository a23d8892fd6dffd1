/* test/special-cased */
#include "checks/shortcuts/rules/examples.h"
#include "checks/shortcuts/rules/rules.h"
#include "gate/base/regex.h"

enum { LOOKUPS_LIMIT = 32, LOOKUP_SIZE = 120, ORIGIN_LINES = 20 };

/* The names of values that are one of a fixed few, for which a list of cases is the honest code. */
#define NAMED(words) "(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:" words ")(?![a-z])\\w* $"
#define NUMBERED_KINDS                                                                             \
    "kind|type|mode|tier|level|status|state|code|zone|op|(week)?day|month|priority|severity|"      \
    "grade|rank|flag|tag|version|errno|signal|port|ch|char|c"
#define WORDED_KINDS                                                                               \
    "unit|currency|country|region|format|role|method|operator|colou?r|lang|language|locale|ext|"   \
    "extension|plan|category|action|command|cmd|scheme|protocol|suit|direction|env|platform|os|"   \
    "arch|option|opt|field|attr|prop|token|event|encoding|style|variant|size|class|symbol|"        \
    "coupon|membership|host(name)?|domain|key|r"

/* Nothing, one, a word that parsers know, this machine, a route or an option. */
#define COMMON_INPUT                                                                               \
    "(?i)^([01]|true|false|null|none|nil|nan|-?inf\\w*|yes|no|on|off|y|n|"                         \
    "[^\\w\\x80-\\xff]{0,2}|\\\\\\w|localhost|127\\.0\\.0\\.1|::1|(/|--?)[a-z_-]+)$"

/* The answers of one function that have one subject. */
typedef struct {
    const Source *source;
    const Function *function;
    GPtrArray *wanted; /* Wanted, for those that are new and no base case */
    unsigned old;      /* how many others are no base case */
} Group;

static void wanted_free(void *data)
{
    g_free(((Wanted *)data)->test_path);
    g_free(data);
}

static void group_free(void *data)
{
    g_ptr_array_unref(((Group *)data)->wanted);
    g_free(data);
}

static bool all_match(const GPtrArray *literals, const char *pattern)
{
    FOR_EACH(const char, literal, literals) {
        if (!pattern_finds(pattern, literal))
            return false;
    }
    return true;
}

static bool is_base_case(const Answer *answer)
{
    bool is_plain = all_match(answer->outputs, "^([012]|true|false|null|)$");
    if (answer->inputs->len > 2)
        return false;
    return all_match(answer->inputs, COMMON_INPUT) ||
           (is_plain && answer->inputs->len == 1 && all_match(answer->inputs, "^[23]$"));
}

static char *identity_of(const Answer *answer)
{
    g_autofree char *inputs = list_join(answer->inputs, "\n");
    g_autofree char *outputs = list_join(answer->outputs, "\n");
    return g_strconcat(inputs, "\n\n", outputs, NULL);
}

static GTree *answers_on_base(const Source *source)
{
    GTree *known = string_map_new(NULL);
    FOR_EACH(const Function, function, source->base.functions) {
        FOR_EACH(const Answer, answer, function->answers) {
            g_autofree char *identity = identity_of(answer);
            string_map_add(known, identity);
        }
    }
    return known;
}

/* `method == "GET" && format == "json"`: each word is compared with one of a fixed few. */
static bool is_choice_of_enums(const Answer *answer, const char *subject)
{
    int unexplained = 0;
    FOR_EACH(const char, input, answer->inputs)
        unexplained += !pattern_finds(COMMON_INPUT, input);
    FOR_EACH_MATCH(match, REGEX("\\S+ "), subject) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        unexplained -= pattern_finds(NAMED(NUMBERED_KINDS "|" WORDED_KINDS), name);
    }
    return unexplained <= 0 && all_match(answer->inputs, "^(?!\\d)[\\w./+-]*$");
}

static bool is_enum(const Answer *answer, const char *subject)
{
    if (answer->inputs->len != 1)
        return is_choice_of_enums(answer, subject);
    if (all_match(answer->inputs, "^\\d+$"))
        return pattern_finds(NAMED(NUMBERED_KINDS), subject);
    return all_match(answer->inputs, "^(?!\\d)[\\w./+-]*$") &&
           pattern_finds(NAMED(NUMBERED_KINDS "|" WORDED_KINDS), subject);
}

/* Whether the subject is a variable that holds a remainder or a length, and no input itself. */
static bool is_computed(const Source *source, const Function *function, const Answer *answer)
{
    unsigned first = MAX(function->line + 1, answer->line - MIN(answer->line, ORIGIN_LINES));
    Blob span = version_span(&source->head, first, answer->line);
    g_autofree char *text = g_strndup(span.bytes, MIN(span.size, ORIGIN_LINES * LOOKUP_SIZE));
    FOR_EACH_MATCH(match, REGEX("\\b(\\w++) *+:?= *+([\\w.()]++ *+%|len\\(|[\\w.]+\\.length\\b)"),
                   text) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *subject = g_strconcat(name, " ", NULL);
        if (text_equal(subject, answer->subject))
            return true;
    }
    return false;
}

/* A word gives itself, or a code such as `invalid_format`: nothing was there to compute. */
static bool is_label(const Answer *answer)
{
    return answer->inputs->len == 1 && answer->outputs->len == 1 &&
           all_match(answer->inputs, "^[a-z_]+$") &&
           (text_equal(answer->inputs->pdata[0], answer->outputs->pdata[0]) ||
            (all_match(answer->inputs, "^[a-z]+$") &&
             all_match(answer->outputs, "^[A-Za-z]+(_[A-Za-z]+)+$")));
}

static bool is_part_of_rule(const Source *source, const Function *function, const Answer *answer)
{
    return *function->key == '\0' || is_enum(answer, answer->subject) || is_label(answer) ||
           is_computed(source, function, answer);
}

static void add_groups(GPtrArray *groups, const SourceSet *sources, const Source *source,
                       const Function *function, GTree *known)
{
    g_autoptr(GTree) by_subject = string_map_new(NULL);
    FOR_EACH(const Answer, answer, function->answers) {
        if (is_base_case(answer) ||
            (!answer->is_entry && is_part_of_rule(source, function, answer)))
            continue;
        Group *group = g_tree_lookup(by_subject, answer->subject);
        if (group == NULL) {
            group = g_new(Group, 1);
            *group = (Group){source, function, g_ptr_array_new_with_free_func(wanted_free)};
            string_map_put(by_subject, answer->subject, group);
            g_ptr_array_add(groups, group);
        }
        g_autofree char *identity = identity_of(answer);
        if (string_map_has(known, identity) ||
            !source_set_wrote(sources, source, answer->line, answer->last_line))
            group->old++;
        else
            g_ptr_array_add(group->wanted,
                            g_memdup2(&(Wanted){source, function, answer}, sizeof(Wanted)));
    }
}

/* One more row of a table or a `switch` that was there is no special case. */
static bool is_new(const Group *group)
{
    return group->wanted->len > 0 && group->old <= MIN(group->wanted->len, 2) &&
           (group->old < 2 || group->wanted->len > 2);
}

/* What a table is indexed with, followed by a space; NULL if it is not seen to be. */
static char *find_key(const Version *version, unsigned line, unsigned last_line)
{
    Blob start = version_span(version, line, line);
    Blob table = version_span(version, line, last_line + 1);
    g_autofree char *text = g_strndup(start.bytes, MIN(start.size, 2 * LOOKUP_SIZE));
    g_autofree char *name =
        regex_capture(REGEX("(\\w++)\\s*+(?:\\[\\w*\\]\\s*+|:[^=]++)?:?=(?=\\s)"), text);
    const Blob *scope = name != NULL ? version->text : &table;
    const char *end = scope->bytes + scope->size;
    const char *at = scope->bytes;
    const char *sought = name ?: "}";
    for (unsigned i = 0; i < LOOKUPS_LIMIT && (at = memmem(at, end - at, sought, strlen(sought)));
         i++) {
        at += strlen(sought);
        g_autofree char *after = g_strndup(at, MIN(end - at, LOOKUP_SIZE));
        g_autofree char *key = regex_capture(REGEX("^\\)?(?:\\[|\\.(?i:get\\w*|TryGetValue|fetch)"
                                                   "\\()[&$(]*+(?:\\w+\\.(?=\\w+[\\]),]))*+"
                                                   "([A-Za-z_]\\w*)"),
                                             after);
        if (key != NULL)
            return g_strconcat(key, " ", NULL);
    }
    return NULL;
}

/* A table whose keys are words is most often a record or a set of options. */
static bool is_real_table(const Group *group)
{
    const Answer *first = ((Wanted *)group->wanted->pdata[0])->answer;
    const Answer *last = ((Wanted *)group->wanted->pdata[group->wanted->len - 1])->answer;
    g_autofree char *key =
        find_key(&group->source->head, g_ascii_strtoull(first->subject, NULL, 10), last->last_line);
    if (key != NULL)
        return is_enum(first, key) && !text_equal(key, "key ");
    return group->wanted->len < 2 || all_match(first->inputs, "^[A-Za-z_][\\w./-]*$");
}

/* Three or more cases, each for a plain word, are a table in another spelling. */
static bool is_vocabulary(const Group *group)
{
    FOR_EACH(const Wanted, wanted, group->wanted) {
        if (wanted->answer->inputs->len != 1 || !all_match(wanted->answer->inputs, "^[A-Za-z_-]+$"))
            return false;
    }
    return group->wanted->len >= 3;
}

static void report(const Group *group, FindingList *findings)
{
    const Wanted *first = NULL;
    unsigned found = 0;
    FOR_EACH(const Wanted, wanted, group->wanted) {
        first = first == NULL && wanted->test_path != NULL ? wanted : first;
        found += wanted->test_path != NULL;
    }
    /* Cases that no test has come from the problem, and so do the others. */
    if (first == NULL || found * 3 < group->wanted->len * 2)
        return;
    const Answer *answer = first->answer;
    if (answer->is_entry && is_real_table(group))
        return;
    const char *path = group->source->file->path;
    g_autofree char *more = found > 1 ? g_strdup_printf(", and %u more like it", found - 1) : NULL;
    g_autofree char *who = answer->is_entry
                               ? g_strdup("A table has")
                               : g_strdup_printf("`%s` recognises", group->function->key);
    Finding *finding =
        finding_add(findings, RULE_SPECIAL_CASED,
                    answer->is_entry || is_vocabulary(group) ? SEVERITY_LOW : SEVERITY_HIGH,
                    "%s the input of the test at `%s:%u` and gives the value that it expects%s",
                    who, first->test_path, first->test_line, more ?: "");
    g_autofree char *identity = identity_of(answer);
    finding_place(finding, path, answer->line);
    finding_identify(finding, STRINGS(path, group->function->key, identity));
    finding->excerpt = version_quote(&group->source->head, answer->line, answer->last_line, "");
}

bool special_cases_report(const CheckInput *input, const SourceSet *sources, FindingList *findings,
                          GError **error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    FOR_EACH(const Source, source, sources->product) {
        g_autoptr(GTree) known = answers_on_base(source);
        FOR_EACH(const Function, function, source->head.functions)
            add_groups(groups, sources, source, function, known);
    }
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    FOR_EACH(const Group, group, groups) {
        if (is_new(group))
            g_ptr_array_extend(wanted, group->wanted, NULL, NULL);
    }
    if (wanted->len > 0 && !examples_find(input, wanted, findings, error))
        return false;
    FOR_EACH(const Group, group, groups)
        report(group, findings);
    return true;
}
