#include "checks/output/excerpt.h"
#include "checks/output/noise.h"
#include "checks/project/managers/manager.h"
#include "checks/setup/checks.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"

enum {
    EXCERPT_LINES = 12,
    EXCERPT_SIZE = 1500,
    SEARCHED_SIZE = 64 * 1024,
    NAME_SHOWN = 100,
    LINE_SHOWN = 200
};

/* The end of the log, or of what stands between the two lines that install.sh prints. */
static char *cut_log(const Blob *log, const json_t *number)
{
    const char *start = log->bytes;
    const char *end = log->bytes + log->size;
    if (number != NULL) {
        int which = (int)json_integer_value(number);
        g_autofree char *opening = g_strdup_printf("gate: install %d\n", which);
        g_autofree char *closing = g_strdup_printf("gate: install %d failed\n", which);
        const char *opened = memmem(start, end - start, opening, strlen(opening));
        start = opened != NULL ? opened + strlen(opening) : start;
        end = memmem(start, end - start, closing, strlen(closing)) ?: end;
    }
    start = end - MIN(end - start, SEARCHED_SIZE);
    g_autofree char *text = g_utf8_make_valid(start, end - start);
    return g_strstrip(regex_remove_colours(text));
}

static char *last_lines(const char *text)
{
    size_t size = strlen(text);
    size_t start = size;
    for (unsigned lines = 0; start > 0 && size - start < EXCERPT_SIZE; start--) {
        if (text[start - 1] == '\n' && ++lines >= EXCERPT_LINES)
            break;
    }
    return g_strstrip(g_utf8_make_valid(text + start, -1));
}

/* An installer says what went wrong last, but for its footer; a build that it starts, first. */
static char *cut_excerpt(const char *text)
{
    if (output_has_compiler_error(text))
        return excerpt_of_failure(text);
    g_autoptr(GString) said = g_string_new(NULL);
    const Blob blob = blob_of_string("", text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *copy = g_strchomp(g_strndup(line.start, MIN(line.length, EXCERPT_SIZE)));
        LineKind kind = line_kind_of(copy);
        if (kind != LINE_FOOTER && kind != LINE_FRAME)
            g_string_append_printf(said, "%s\n", copy);
    }
    return last_lines(text_empty(g_strchomp(said->str)) ? text : said->str);
}

static char *find_package(const char *text)
{
    FOR_EACH_MANAGER(manager) {
        FOR_EACH_STRING(pattern, manager->source->failures) {
            g_autofree char *name = regex_capture(regex_constant(pattern), text);
            g_autofree char *decoded = name != NULL ? g_uri_unescape_string(name, NULL) : NULL;
            if (decoded != NULL)
                return text_clip(decoded, NAME_SHOWN);
        }
    }
    return NULL;
}

/* The first line that calls itself an error, or else the last. */
static char *find_complaint(const char *text)
{
    g_autofree char *line = regex_capture(
        REGEX("(?im)^\\W{0,4}+(?:npm )?(?:err(?:or|_\\w+)|fatal)\\b\\W*+(?!code )(.{10,})"), text);
    const char *last = strrchr(text, '\n');
    return g_strstrip(text_clip(line ?: last ?: text, LINE_SHOWN));
}

static bool explain(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(Blob) log =
        file_read_beneath(json_get_text(input->arguments, "folder"), "log", G_MAXSSIZE, error);
    if (log == NULL)
        return false;
    g_autofree char *text = cut_log(log, json_object_get(input->arguments, "number"));
    g_autofree char *excerpt = cut_excerpt(text);
    g_autofree char *package = find_package(text);
    g_autofree char *complaint = find_complaint(text);
    json_put_text(output->facts, "complaint", g_strdelimit(complaint, "`", '\''));
    json_put_text(output->facts, "excerpt", excerpt);
    json_put_text(output->facts, "package", package);
    g_auto(GStrv) hosts = json_dup_strings(input->arguments, "hosts");
    FOR_EACH_STRING(host, hosts) {
        g_autofree char *name = g_strndup(host, strcspn(host, ":"));
        if (strstr(text, name) != NULL && json_object_get(output->facts, "host") == NULL)
            json_put_text(output->facts, "host", host);
    }
    return true;
}

const Check check_setup_failure = {"setup-failure", explain};
