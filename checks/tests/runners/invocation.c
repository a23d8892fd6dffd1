#include "checks/tests/runners/invocation.h"

#include "checks/tests/runners/npm.h"
#include "gate/base/json_decode.h"
#include "gate/base/regex.h"

/* A word of the shell, with whatever it quotes or substitutes. */
#define WORD                                                                                       \
    "(?:[^\\s;&|<>()'\"\\\\$]|\\\\.|'[^']*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|\\$(?:\\([^)]*+\\))?)++"
#define GAP "(?:[ \\t]|\\\\\\n)"

void invocation_free(Invocation *invocation)
{
    g_free(invocation->before);
    g_strfreev(invocation->arguments);
    g_free(invocation->after);
    g_free(invocation);
}

static Invocation *invocation_new(const Runner *runner, const char *before, size_t length)
{
    Invocation *invocation = g_new(Invocation, 1);
    *invocation = (Invocation){runner, g_strndup(before, length), g_new0(char *, 1), g_strdup("")};
    return invocation;
}

static Invocation *invocation_of_format(const Runner *runner, const char *command)
{
    Invocation *invocation = invocation_new(runner, command, strlen(command));
    invocation->selectable = strstr(command, "{tests}") != NULL;
    return invocation;
}

/* Where a match at the very start of `text` ends, or NULL. */
static const char *skip(const GRegex *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!regex_match(pattern, text, &match))
        return NULL;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return text + end;
}

/* The runner that the word at `*text` names; `*text` then moves past its name. */
static const Runner *runner_at(const char **text)
{
    for (const Runner *const *runner = runners; *runner && (*runner)->pattern != NULL; runner++) {
        g_autofree char *source = g_strdup_printf("^(?:%s)(?![^\\s;&|<>)])", (*runner)->pattern);
        g_autoptr(GRegex) pattern = g_regex_new(source, G_REGEX_RAW, 0, NULL);
        const char *end = skip(pattern, *text);
        if (end != NULL) {
            *text = end;
            return *runner;
        }
    }
    return NULL;
}

/* The runner that a simple command starts, after any variables and programs that wrap it. */
static const Runner *runner_of_command(const char **text)
{
    const GRegex *wrapper = REGEX(
        "^(?:(?=\\w+=|\\d|(?:\\S*/)?(?:env|exec|time|timeout|npx|npm|yarn|pnpm|node|c8|nyc|uv|"
        "cross-env|xvfb-run|poetry|pipenv|pdm|hatch|run|coverage|python[\\d.]*)\\s)" WORD "|"
        "(?:-[rWX]|--(?:require|import|loader|reporter|include|exclude|source|with|group|"
        "extra))" GAP "++" WORD "|(?=-)" WORD ")" GAP "++");
    for (const char *at = *text; at != NULL; at = skip(wrapper, at)) {
        const Runner *runner = runner_at(&at);
        if (runner != NULL) {
            *text = at;
            return runner;
        }
    }
    return NULL;
}

static Invocation *cut(const Runner *runner, const char *command, const char *rest)
{
    Invocation *invocation = invocation_new(runner, command, rest - command);
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    const GRegex *argument = REGEX("^" GAP "++(?!\\d>|#)" WORD);
    for (const char *end; (end = skip(argument, rest)) != NULL; rest = end) {
        const char *start = skip(REGEX("^" GAP "++"), rest);
        g_autofree char *word = g_strndup(start, end - start);
        if (!text_equal(word, "{tests}"))
            g_strv_builder_add(arguments, word);
    }
    g_strfreev(invocation->arguments);
    invocation->arguments = g_strv_builder_end(arguments);
    text_set(&invocation->after, rest);
    /* After a `cd`, the runner's paths are not the suite's. */
    invocation->selectable =
        runner->runs_file != NULL && !regex_finds(REGEX("(^|[\\s;&(])cd\\s"), invocation->before) &&
        (runner->has_own_choice == NULL || !runner->has_own_choice((Strings)invocation->arguments));
    return invocation;
}

Invocation *invocation_parse(const char *command)
{
    const GRegex *to_next = REGEX("^(?:" WORD "|" GAP "|[<>]&?)*+[;&|()\\n][\\s;&|()]*+");
    const Runner *found = NULL;
    const char *rest = NULL;
    for (const char *at = command + strspn(command, " \t\n"); at != NULL; at = skip(to_next, at)) {
        const Runner *runner = runner_of_command(&at);
        if (runner == NULL)
            continue;
        /* One report cannot speak for two runs. */
        if (found != NULL)
            return invocation_of_format(&runner_exit, command);
        found = runner;
        rest = at;
    }
    return found != NULL ? cut(found, command, rest) : invocation_of_format(&runner_exit, command);
}

Invocation *invocation_resolve(const TestSuite *suite, const Project *project, const char *dir)
{
    if (suite->format == TEST_FORMAT_TAP)
        return invocation_of_format(&runner_tap, suite->run);
    if (suite->format == TEST_FORMAT_EXIT)
        return invocation_of_format(&runner_exit, suite->run);
    if (test_suite_has_report(suite))
        return invocation_of_format(&runner_junit, suite->run);
    g_autofree char *expanded = npm_expand(project, dir, suite->run);
    g_autoptr(Invocation) invocation = invocation_parse(expanded);
    if (invocation->runner == &runner_exit)
        return invocation_of_format(&runner_exit, suite->run);
    return g_steal_pointer(&invocation);
}

bool has_following_command(const Invocation *invocation)
{
    return regex_finds(REGEX("&&|[;\\n]\\s*+[^\\s#)]"), invocation->after);
}

bool invocations_run_alike(const Invocation *one, const Invocation *other)
{
    return one->runner == other->runner &&
           g_strv_equal((Strings)one->arguments, (Strings)other->arguments);
}

char *invocation_program(const Invocation *invocation)
{
    char *program = regex_capture(REGEX("^\\s*+(?:\\w+=\\S*\\s+)*+(" WORD ")"), invocation->before);
    return program != NULL ? program : g_strdup("sh");
}

json_t *invocation_to_json(const Invocation *invocation)
{
    json_t *object = json_object();
    json_put_text(object, "runner", invocation->runner->name);
    json_put_text(object, "before", invocation->before);
    json_put_strings(object, "arguments", (Strings)invocation->arguments);
    json_put_text(object, "after", invocation->after);
    json_put_bool(object, "selectable", invocation->selectable);
    return object;
}

Invocation *invocation_from_json(const json_t *json, GError **error)
{
    g_autoptr(Invocation) invocation = g_new0(Invocation, 1);
    const char *runner, *before, *after;
    if (!json_decode(json, error, JSON_TEXT("runner", &runner), JSON_TEXT("before", &before),
                     JSON_TEXTS("arguments", &invocation->arguments), JSON_TEXT("after", &after),
                     JSON_BOOL("selectable", &invocation->selectable)))
        return NULL;
    invocation->before = g_strdup(before);
    invocation->after = g_strdup(after);
    invocation->runner = runner_find(runner);
    if (invocation->runner == NULL)
        fail(error, GATE_ERROR_INPUT, "`%s` is no runner", runner);
    return invocation->runner != NULL ? g_steal_pointer(&invocation) : NULL;
}
