#include "checks/tests/results/failure.h"

#include "checks/output/excerpt.h"
#include "checks/output/lines.h"
#include "checks/project/path_kind.h"
#include "checks/tests/results/origin.h"
#include "gate/base/regex.h"

enum { OPENING_LINES = 6, PLACE_ATTEMPTS = 64 };

#define LOW_COVERAGE                                                                               \
    "Required test coverage of \\S+ not reached|Coverage failure: total|"                          \
    "coverage threshold for .{1,40} not met|Coverage for .{1,40} does not meet|"                   \
    "below the expected minimum coverage|Coverage checks have not been met"

static const struct {
    Cause cause;
    const char *pattern; /* its one group, if it has one, is the subject */
} causes[] = {
    {CAUSE_LOW_COVERAGE, LOW_COVERAGE},
    {CAUSE_SANDBOX, "(?i)connection ?refused|ECONNREFUSED|network is unreachable|ENETUNREACH|"
                    "EAI_AGAIN|\\bENOTFOUND|failure in name resolution|name or service not known|"
                    "could not resolve host|no such host|read-only file system|\\bEROFS"},
    {CAUSE_MISSING_MODULE, "No module named '?([\\w.]+)"},
    {CAUSE_MISSING_MODULE, "(?:Cannot find (?:module|package)|Failed to load url) '?([^'\\s]+)"},
    {CAUSE_MISSING_MODULE, "no required module provides package ([^\\s;]+)"},
    {CAUSE_MISSING_MODULE, "(?:cannot load such file -- |Could not find (?:gem "
                           "')?(?=[\\w-]+(?:-\\d|[ '].*(?:gems|Gemfile))))([\\w./-]+)"},
    {CAUSE_MISSING_MODULE, "in offline mode and the artifact ([\\w.-]+:[\\w.-]+)"},
    {CAUSE_MISSING_MODULE, "No cached version of ([\\w.-]+:[\\w.-]+)"},
    {CAUSE_MISSING_MODULE, "no matching package named `([^`]+)`"},
    {CAUSE_MISSING_MODULE, "fatal error: '?([\\w./-]+)'?(?:: No such file| file not found)"},
    {CAUSE_MISSING_TOOL, "(?m)(?:sh|\\d): ([\\w./+-]+): (?:command )?not found$"},
    {CAUSE_MISSING_TOOL, "\"([^\"\\s]+)\": executable file not found"},
    {CAUSE_MISSING_TOOL,
     "(?:bundler: command not found: |\\bmake(?:\\[\\d+])?: (?=\\S+ No such file))([\\w./+-]+)"},
    {CAUSE_MISSING_TOOL, "spawn(?:Sync)? (\\S+) ENOENT"},
    {CAUSE_MISSING_NAME, "(?:cannot import name|NameError: name|(?<!'NoneType' object )has no "
                         "attribute|unexpected keyword argument|provide an export named) '(\\w+)'"},
    {CAUSE_MISSING_NAME, "\\b(\\w++)\\)? is not (?:a function|a constructor|defined)"},
    {CAUSE_MISSING_NAME, "(?:undefined: |has no field or method |unknown field )([\\w.]+)"},
    {CAUSE_MISSING_NAME, "(?:cannot find \\w+|unresolved import|no \\w+ named) `([\\w:]+)`"},
    {CAUSE_MISSING_NAME, "(?:undefined method [`'](?=\\S+ for (?!nil))|uninitialized constant "
                         "|Call to undefined (?:method|function) )([\\w:\\\\]+)"},
    {CAUSE_MISSING_NAME, "(?:undefined reference to|declaration of function) \\W{1,3}(\\w+)"},
};

Cause failure_cause(const char *text, char **subject)
{
    static GRegex *compiled[G_N_ELEMENTS(causes)];
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        g_auto(GStrv) groups = regex_groups(regex_once(&compiled[i], causes[i].pattern), text);
        if (groups != NULL) {
            *subject = g_strdup(groups[1]);
            return causes[i].cause;
        }
    }
    return CAUSE_OTHER;
}

static bool is_noise(const char *line)
{
    return regex_finds(
        REGEX("^\\s*+($|at \\S.*(:\\d+\\)?|<anonymous>\\)?)$|[~^]+$|# [\\w./]+|"
              "from \\S+:\\d+:in |note: run with|stack backtrace|● Test suite failed|E\\s*$)"),
        line);
}

static GPtrArray *useful_lines(const char *text)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const Blob blob = blob_of_string("", text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *copy = g_strchomp(g_strndup(line.start, line.length));
        if (!is_noise(copy))
            g_ptr_array_add(lines, g_steal_pointer(&copy));
    }
    return lines;
}

/* pytest marks the failing statement with ">" and what it has to say with "E". */
static void keep_marked_lines(GPtrArray *lines, GPtrArray *kept)
{
    if (lines_find(lines, 0, REGEX("^E  ")) == lines->len)
        return;
    FOR_EACH(char, line, lines) {
        if (kept->len < OPENING_LINES && regex_finds(REGEX("^[E>]  "), line))
            g_ptr_array_add(kept, g_strchug(line + 1));
    }
}

static size_t first_useful_line(const GPtrArray *lines)
{
    size_t tail = lines->len - MIN(lines->len, OPENING_LINES);
    size_t traceback = lines_find(lines, 0, REGEX("^Traceback \\(most"));
    for (size_t i = traceback + 1; i < lines->len; i++) {
        /* Python's exception follows the indented frames, the last of which shows the statement. */
        if (!g_ascii_isspace(*(char *)lines->pdata[i]))
            return i - 1;
    }
    const GRegex *error = REGEX("(?i)(?<![\\w-])error(\\[\\w+])?:|(?-i:\\wError\\b)|CMake Error|"
                                "undefined reference|panic|\\.go:\\d+:|assert|expected|\\bFAIL\\b");
    size_t first = lines_find(lines, 0, error);
    return first < lines->len ? first : tail;
}

char *failure_opening(const char *text)
{
    g_autoptr(GPtrArray) lines = useful_lines(text);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    keep_marked_lines(lines, kept);
    if (kept->len == 0) {
        for (size_t i = first_useful_line(lines); i < lines->len && kept->len < OPENING_LINES; i++)
            g_ptr_array_add(kept, lines->pdata[i]);
    }
    return g_strchug(list_join(kept, "\n"));
}

char *failure_resolve_path(const TestCase *test, const FailureContext *context, const char *written)
{
    const char *inside = strstr(written, context->workspace);
    g_autofree char *package = path_join(context->dir, test->unit);
    /* Java's frames give a file's name alone. */
    g_autofree char *beside = g_path_get_dirname(package);
    bool is_own = text_equal(written, path_name(package));
    Strings folders =
        inside != NULL ? STRINGS(".") : STRINGS(is_own ? beside : package, context->dir);
    FOR_EACH_STRING(folder, folders) {
        g_autofree char *path =
            path_join(folder, inside != NULL ? inside + strlen(context->workspace) : written);
        if (project_has(context->project, path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

typedef struct {
    char *path;
    unsigned line;
} Place;

static void place_clear(void *place)
{
    g_free(((Place *)place)->path);
}

/* The places in the project that `text` names, as Place, in order. */
static GArray *find_places(const TestCase *test, const FailureContext *context, const char *text)
{
    GArray *places = g_array_new(false, false, sizeof(Place));
    g_array_set_clear_func(places, place_clear);
    g_autoptr(GMatchInfo) match = NULL;
    regex_match(REGEX("(?<![\\w./@+-])([\\w./@+-]++)(?::\\[?|\", line )(\\d++)"), text, &match);
    for (int i = 0; i < PLACE_ATTEMPTS && g_match_info_matches(match); i++) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *line = g_match_info_fetch(match, 2);
        const Place place = {failure_resolve_path(test, context, written),
                             g_ascii_strtoull(line, NULL, 10)};
        if (place.path != NULL)
            g_array_append_val(places, place);
        regex_next(match);
    }
    return places;
}

static const Place *first_place_in(const GArray *places, const char *path)
{
    for (size_t i = 0; i < places->len; i++) {
        if (text_equal(g_array_index(places, Place, i).path, path))
            return &g_array_index(places, Place, i);
    }
    return NULL;
}

static bool reaches_source(const GArray *places)
{
    for (size_t i = 0; i < places->len; i++) {
        if (!path_is_test_by_convention(g_array_index(places, Place, i).path))
            return true;
    }
    return false;
}

static void list_test_lines(const TestCase *test, const FailureContext *context,
                            const GArray *places)
{
    g_autofree char *own = path_join(context->dir, test->unit);
    Place earlier = {0};
    unsigned line = 0;
    for (size_t i = 0; i < places->len; i++) {
        const Place place = g_array_index(places, Place, i);
        if (!text_equal(place.path, own) && !path_is_test_by_convention(place.path))
            continue;
        if (earlier.line != place.line || !text_equal(earlier.path, place.path))
            line = project_follow_line(context->project, context->head, place.path, place.line);
        g_array_append_val(test->failure->lines, line);
        earlier = place;
    }
}

char *failure_of_coverage(const char *log)
{
    return regex_capture(REGEX("(?m)^(.*?(?:" LOW_COVERAGE ").*)"), log);
}

char *failure_kind(const char *text)
{
    /* Only where a runner names an error, as the text also quotes the test's source. */
    const GRegex *named =
        REGEX("(?m)(?|^(?:E +|\\s*+|\\S+:\\d+: |Caused by: )(?:[\\w$]++(?:[.\\\\]|::))*+"
              "(\\w*(?:Error|Exception|Failure|Failed|Exit|Interrupt|Timeout))(?::|$| \\[)|"
              "^(panic): |\\b(SIG(?:SEGV|ABRT|BUS|FPE|ILL)|SegFault|Segmentation fault)\\b)");
    g_autoptr(GTree) kinds = string_map_new(NULL);
    regex_collect(named, text, kinds);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH_NODE(kind, kinds)
        g_ptr_array_add(names, g_tree_node_key(kind));
    return names->len > 0 ? list_join(names, ", ") : NULL;
}

static void place_failure(const TestCase *test, const FailureContext *context, const char *text,
                          const char *excerpt)
{
    Failure *failure = test->failure;
    g_autofree char *own = path_join(context->dir, test->unit);
    g_autoptr(GArray) places = find_places(test, context, text);
    /* Warnings, and the lines of tests that passed, may come before the error. */
    g_autoptr(GArray) quoted = find_places(test, context, excerpt);
    const GArray *likeliest = quoted->len > 0 ? quoted : places;
    list_test_lines(test, context, places);
    const Place *place =
        *test->name != '\0' ? first_place_in(quoted, own) ?: first_place_in(places, own) : NULL;
    if (place == NULL && likeliest->len > 0)
        place = &g_array_index(likeliest, Place, 0);
    if (place != NULL) {
        text_set(&failure->path, place->path);
        failure->line =
            project_follow_line(context->project, context->head, place->path, place->line);
    }
    /* A name that the code itself stumbles over is a bug, and no sign of a missing feature. */
    if (failure->cause == CAUSE_MISSING_NAME && *test->name != '\0' && reaches_source(places))
        failure->cause = CAUSE_OTHER;
}

char *failure_make_relative(const char *text, const char *workspace)
{
    g_autofree char *top = g_strconcat(workspace, "/", NULL);
    GString *relative = g_string_new(text);
    g_string_replace(relative, top, "", 0);
    return g_string_free(relative, FALSE);
}

void failure_summarise(const TestCase *test, const FailureContext *context)
{
    Failure *failure = test->failure;
    g_autofree char *plain = regex_remove_colours(failure->text);
    g_autoptr(GString) text = g_string_new(NULL);
    scrubber_append(context->scrubber, plain, strlen(plain), text);
    g_autofree char *opening = failure_opening(text->str);
    g_autofree char *excerpt = excerpt_of_failure(text->str);
    /* The rest of a test's text quotes its source, which may name errors that it only expects. */
    failure->cause = failure_cause(*test->name != '\0' ? opening : text->str, &failure->subject);
    failure->kind = failure_kind(text->str);
    place_failure(test, context, text->str, excerpt);

    g_free(failure->text);
    failure->text = failure_make_relative(opening, context->workspace);
    failure->excerpt = failure_make_relative(excerpt, context->workspace);
    origin_find(test, context, text->str);
}
