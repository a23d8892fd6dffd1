#include "checks/tests/results/origin.h"

#include "checks/project/path_kind.h"
#include "checks/tests/results/stack.h"
#include "gate/base/digest.h"
#include "gate/base/regex.h"
#include "gate/core/finding_group.h"

enum { FRAMES_LIMIT = 200, ERRORS_LIMIT = 8 };

typedef struct {
    const TestCase *test;
    Stack stack;
    const char *error;       /* the one that ended the test, or NULL */
    const StackFrame *frame; /* the project's innermost, or NULL */
    char *path;              /* of that frame */
    bool is_in_tests;        /* and so is that frame */
    GTree *places;           /* all of the project's frames */
} Trace;

static void trace_clear(Trace *trace)
{
    stack_clear(&trace->stack);
    g_free(trace->path);
    g_tree_unref(trace->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

/* A frame of the JVM has the file's name alone, and its package in the function. */
static char *resolve_frame(const TestCase *test, const FailureContext *context,
                           const StackFrame *frame)
{
    char *path = failure_resolve_path(test, context, frame->file);
    g_autofree char *package =
        regex_capture(REGEX("([\\w.]+)\\.[\\w$]++\\.[\\w$<>]++$"), frame->function);
    if (path != NULL || package == NULL)
        return path;
    g_autofree char *module = regex_capture(REGEX("^(.*/)src/test/"), test->unit);
    g_strdelimit(package, ".", '/');
    FOR_EACH_STRING(root, STRINGS("main/java", "main/kotlin", "test/java", "test/kotlin")) {
        g_autofree char *guess =
            g_strdup_printf("%ssrc/%s/%s/%s", module ?: "", root, package, frame->file);
        path = path ?: failure_resolve_path(test, context, guess);
    }
    return path;
}

static Trace trace_of(const TestCase *test, const FailureContext *context, const char *text)
{
    Trace trace = {test, stack_read(text), .places = string_map_new(NULL)};
    trace.error = list_at(trace.stack.errors, 0);
    g_autofree char *own = path_join(context->dir, test->unit);
    for (size_t i = 0; i < MIN(trace.stack.frames->len, FRAMES_LIMIT); i++) {
        const StackFrame *frame = trace.stack.frames->pdata[i];
        g_autofree char *path = resolve_frame(test, context, frame);
        if (path == NULL)
            continue;
        g_autofree char *place = g_strdup_printf("%s:%u", path, frame->line);
        string_map_add(trace.places, place);
        if (trace.frame != NULL)
            continue;
        trace.frame = frame;
        trace.is_in_tests = text_equal(path, own) || path_is_test_by_convention(path);
        trace.path = g_steal_pointer(&path);
    }
    return trace;
}

static bool is_assertion(const Trace *trace)
{
    return trace->error == NULL ||
           regex_finds(REGEX("^assert |^[\\w.:\\\\]*(Assert|Expectation|Comparison|Failed\\b)|"
                             "^Error: expect\\("),
                       trace->error);
}

/* Such as a column, a template or a function, and so the message alone tells what is wrong. */
static bool names_something(const char *error)
{
    return !regex_finds(REGEX("\\b(NoneType|None|undefined|null|nil)\\b|' object is not"), error) &&
           regex_finds(REGEX("^\\S++ .*?(['\"`][A-Za-z_/]|[A-Za-z][._][A-Za-z]|\\w\\(\\))"), error);
}

/* Without the values, which differ from test to test. */
static void append_wording(GString *key, const char *text)
{
    g_autofree char *words =
        regex_remove(REGEX("'[^'\\n]*+'|\"[^\"\\n]*+\"|\\[[^][\\n]*+]|\\{[^{}\\n]*+}|<[^<>\\n]*+>|"
                           "\\b(?:[A-Z_]++|[A-Za-z_]*+\\d\\w*+)\\b|[^A-Za-z]"),
                     text);
    g_string_append_printf(key, "%s\n", words);
}

static void append_errors(GString *key, const Trace *trace, const char *excerpt)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    for (size_t i = 0; i < MIN(trace->stack.errors->len, ERRORS_LIMIT); i++) {
        g_autoptr(GString) wording = g_string_new(NULL);
        append_wording(wording, trace->stack.errors->pdata[i]);
        if (string_map_add(seen, wording->str))
            g_string_append(key, wording->str);
    }
    if (trace->error == NULL)
        append_wording(key, excerpt);
}

static void append_places(GString *key, const Trace *trace)
{
    FOR_EACH_NODE(place, trace->places)
        g_string_append_printf(key, "%s\n", (char *)g_tree_node_key(place));
}

/* A unit that does not build is placed at its first error, which the excerpt shows. */
static bool is_build_failure(const Trace *trace)
{
    return *trace->test->name == '\0' && !trace->stack.is_python && trace->error == NULL;
}

static bool is_raised_in_source(const Trace *trace)
{
    return trace->frame != NULL && trace->frame == list_at(trace->stack.frames, 0) &&
           !trace->is_in_tests;
}

/* A module or name that is gone is one cause, wherever it is asked for. */
static bool lacks_something(const Trace *trace)
{
    const Failure *failure = trace->test->failure;
    if (text_empty(failure->subject) || failure->cause == CAUSE_OTHER)
        return false;
    if (is_assertion(trace))
        return is_build_failure(trace);
    return failure->cause != CAUSE_MISSING_NAME || !is_raised_in_source(trace) ||
           g_str_has_prefix(trace->error, "ImportError");
}

static bool is_named_elsewhere(const Trace *trace)
{
    return !is_raised_in_source(trace) && !is_assertion(trace) && names_something(trace->error);
}

/* What is missing or does not build, which is the cause itself; or NULL. */
static char *describe_cause(const Trace *trace)
{
    const Failure *failure = trace->test->failure;
    if (lacks_something(trace))
        return g_strdup_printf("missing %d %s", failure->cause, failure->subject);
    if (is_build_failure(trace) && failure->line > 0)
        return g_strdup_printf("build %s:%u", failure->path, failure->line);
    const GRegex *absent = REGEX("(?i)not found|cannot (find|resolve)|no such|does ?not ?exist");
    return is_named_elsewhere(trace) && regex_finds(absent, trace->error)
               ? g_strdup_printf("absent %s", trace->error)
               : NULL;
}

/* How it fails. Empty if the text says too little. */
static GString *describe(const Trace *trace)
{
    const Failure *failure = trace->test->failure;
    GString *key = g_string_new(NULL);
    if (is_build_failure(trace)) {
        g_string_assign(key, failure->text);
    } else if (is_named_elsewhere(trace)) {
        g_string_printf(key, "named %s", trace->error);
    } else if (trace->frame != NULL) {
        /* A helper's assertion serves many tests, so there the way to it counts too. */
        if (trace->is_in_tests && is_assertion(trace))
            append_places(key, trace);
        g_string_append_printf(key, "at %s:%u\n", trace->path, trace->frame->line);
        append_errors(key, trace, failure->text);
    } else if (!is_assertion(trace)) {
        g_string_printf(key, "placeless %s", trace->error);
    }
    return key;
}

/* The parameters of one test that fail along the same lines, whatever their values. */
static char *describe_parameters(const Trace *trace)
{
    if (trace->frame == NULL)
        return NULL;
    GString *key = g_string_new(NULL);
    const char *name = trace->test->name;
    const char *kind = is_assertion(trace) ? "" : trace->error;
    g_string_printf(key, "parameters %.*s %.*s\n", (int)strcspn(name, "[(/"), name,
                    (int)strcspn(kind, ":"), kind);
    append_places(key, trace);
    return g_string_free(key, FALSE);
}

/* The same check with the same values, as when every page of a site gives one wrong status. */
static char *describe_check(const Trace *trace)
{
    bool is_plain = trace->is_in_tests && trace->error != NULL && is_assertion(trace) &&
                    trace->stack.statement != NULL && g_tree_nnodes(trace->places) == 1;
    return is_plain && !regex_finds(REGEX("\\b(True|False|None)\\b"), trace->error)
               ? g_strdup_printf("check %s\n%s", trace->stack.statement, trace->error)
               : NULL;
}

/* Short of a cause, a failure that is like an earlier one in any of these ways takes its key. */
static char *choose_key(const Trace *trace, GTree *known)
{
    g_autofree char *cause = describe_cause(trace);
    if (cause != NULL)
        return digest_of(STRINGS(cause), DIGEST_STRONG);
    g_autoptr(GString) own = describe(trace);
    if (own->len == 0)
        g_string_assign(own, trace->test->failure->excerpt ?: "");
    if (own->len == 0)
        return NULL;
    g_autofree char *parameters = describe_parameters(trace);
    g_autofree char *check = describe_check(trace);
    Strings ways = STRINGS(own->str, parameters ?: own->str, check ?: own->str);
    char *key = NULL;
    FOR_EACH_STRING(way, ways)
        key = key ?: g_strdup(g_tree_lookup(known, way));
    g_autofree char *digest = digest_of(STRINGS(own->str), DIGEST_STRONG);
    key = key ?: g_strconcat(ALIKE_PREFIX, digest, NULL);
    FOR_EACH_STRING(way, ways) {
        if (!string_map_has(known, way))
            string_map_put(known, way, g_strdup(key));
    }
    return key;
}

void origin_find(const TestCase *test, const FailureContext *context, const char *text)
{
    Failure *failure = test->failure;
    g_auto(Trace) trace = trace_of(test, context, text);
    failure->origin.key = choose_key(&trace, context->origins);
    if (trace.frame == NULL || is_build_failure(&trace) ||
        (trace.is_in_tests && is_assertion(&trace)))
        return;
    failure->origin.path = g_strdup(trace.path);
    failure->origin.line =
        project_follow_line(context->project, context->head, trace.path, trace.frame->line);
    failure->origin.function =
        regex_capture(REGEX("(?:^|[.#])([A-Za-z_][\\w$?!]*+)$"), trace.frame->function);
}
