#include "checks/output/traceback.h"

#include "checks/output/lines.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { STATEMENT_LINES = 6 };

typedef struct {
    GPtrArray *message;
    GString *statement; /* the project's innermost so far */
    GString *pending;   /* pytest names a statement's file only after it */
    size_t pending_lines;
    char *frame; /* the last one, if it is the project's */
    bool follows_frame, in_message;
} Reduction;

static bool is_library(const char *frame)
{
    return regex_finds(REGEX("/(?:site|dist)-packages/|/lib/python\\d|<frozen "), frame);
}

static bool is_chained(const char *line)
{
    return regex_finds(REGEX("^(?:During handling of the above|The above exception was)"), line);
}

/* A syntax error's frame has no function, and is all that says where it is. */
static void start_message(Reduction *self)
{
    g_ptr_array_set_size(self->message, 0);
    if (regex_finds(REGEX(", line \\d++$"), self->frame))
        g_string_prepend(g_string_prepend(self->statement, "\n  "), self->frame);
    self->in_message = true;
}

static void read_plain(Reduction *self, const char *line)
{
    const char *content = line + strspn(line, " ");
    bool follows_frame = self->follows_frame;
    self->follows_frame = false;
    if (g_str_has_prefix(line, "Traceback (most") || is_chained(line)) {
        self->in_message = false;
    } else if (!self->in_message && g_str_has_prefix(content, "File \"")) {
        text_set(&self->frame, is_library(content) ? NULL : content);
        self->follows_frame = self->frame != NULL;
    } else if (follows_frame && content > line) {
        g_string_assign(self->statement, content);
    } else if (self->in_message || (content == line && *line != '\0')) {
        if (!self->in_message)
            start_message(self);
        g_ptr_array_add(self->message, g_strdup(line));
    }
}

static void reduce_plain(Reduction *self, const GPtrArray *lines, size_t first)
{
    bool may_restart = true;
    for (size_t i = first; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        bool starts = g_str_has_prefix(line, "Traceback (most");
        if ((starts && !may_restart) || regex_finds(REGEX("^[=-]{20,}+$"), line))
            return;
        may_restart = is_chained(line) || (may_restart && !starts);
        read_plain(self, line);
    }
}

/* A statement of several lines is shown as one. */
static void read_source(Reduction *self, const char *line)
{
    const char *content = line + strspn(line, "> ");
    if (*line == '>') {
        g_string_assign(self->pending, content);
        self->pending_lines = 1;
    } else if (self->pending_lines > 0 && self->pending_lines++ < STATEMENT_LINES &&
               !regex_finds(REGEX("^[~^]*+$"), content)) {
        bool touches = strchr("([{", self->pending->str[MAX(self->pending->len, 1) - 1]) != NULL ||
                       strchr(")]}", *content) != NULL;
        g_string_append(g_string_append(self->pending, touches ? "" : " "), content);
    }
}

static void read_marked(Reduction *self, const char *line, GPtrArray *marked)
{
    bool follows_frame = self->follows_frame;
    bool is_marked = regex_finds(REGEX("^E(?:  |$)"), line);
    self->follows_frame = false;
    if (is_marked && !self->in_message)
        g_ptr_array_set_size(marked, 0);
    self->in_message = is_marked;
    if (is_marked)
        g_ptr_array_add(marked, g_strdup(line + 1));
    if (follows_frame && *line == ' ')
        g_string_assign(self->statement, line + strspn(line, " "));
    if (*line == '>' || *line == ' ') {
        read_source(self, line);
        return;
    }
    self->pending_lines = 0;
    if (!regex_finds(REGEX("^\\S+:\\d++:(?: |$)"), line))
        return;
    if (!is_library(line) && self->pending->len > 0)
        g_string_assign(self->statement, self->pending->str);
    g_string_truncate(self->pending, 0);
    self->follows_frame = !is_library(line) && strstr(line, ": in ") != NULL;
}

/* pytest marks the failing statement with ">" and what it has to say with "E". */
static void reduce_marked(Reduction *self, const GPtrArray *lines)
{
    g_autoptr(GPtrArray) marked = paths_new();
    FOR_EACH(const char, line, lines) {
        if (marked->len > 0 && regex_finds(REGEX("^(?:_{3,}+|={3,}+|-{3,}+) \\w"), line))
            break;
        read_marked(self, line, marked);
    }
    if (self->statement->len == 0)
        g_string_assign(self->statement, self->pending->str);
    size_t indent = G_MAXSIZE;
    FOR_EACH(const char, line, marked)
        indent = *line != '\0' ? MIN(indent, strspn(line, " ")) : indent;
    self->in_message = !regex_finds(REGEX("^ ++File \""), list_at(marked, 0));
    FOR_EACH(const char, line, marked) {
        if (*line != '\0')
            read_plain(self, line + indent);
    }
}

GPtrArray *traceback_reduce(const GPtrArray *lines, char **statement)
{
    g_autoptr(GPtrArray) message = paths_new();
    g_autoptr(GString) own = g_string_new(NULL);
    g_autoptr(GString) pending = g_string_new(NULL);
    Reduction reduction = {message, own, pending};
    if (lines_find(lines, 0, REGEX("^E  ")) < lines->len)
        reduce_marked(&reduction, lines);
    else
        reduce_plain(&reduction, lines,
                     lines_find(lines, 0, REGEX("^Traceback \\(most|^  File \".*\", line \\d++$")));
    g_free(reduction.frame);
    if (message->len == 0)
        return NULL;
    *statement = own->len > 0 ? g_strdup(own->str) : NULL;
    return g_steal_pointer(&message);
}
