#include "checks/tests/results/stack.h"

#include "gate/base/regex.h"

enum { LINE_LIMIT = 1000 };

typedef struct {
    Stack stack;
    bool has_marks;    /* pytest's, which put "E" before what it has to say */
    bool awaits_error; /* none has come since the last frame */
    bool follows_frame;
    char *function; /* pytest's long form quotes the definition, and ends with the place */
} Reader;

static void frame_free(void *data)
{
    StackFrame *frame = data;
    g_free(frame->file);
    g_free(frame->function);
    g_free(frame);
}

static void add_frame(Reader *reader, const char *file, const char *line, const char *function)
{
    StackFrame *frame = g_new(StackFrame, 1);
    *frame = (StackFrame){g_strdup(file), g_ascii_strtoull(line, NULL, 10),
                          text_empty(function) ? NULL : g_strdup(function)};
    g_ptr_array_add(reader->stack.frames, frame);
}

static bool read_python_frame(Reader *reader, const char *line)
{
    g_auto(GStrv) parts =
        regex_groups(REGEX("^(?|[E |]*+File \"([^\"]++)\", line (\\d++)(?:, in (\\S++))?|"
                           "([^\\s:]++):(\\d++):(?: in (\\S++)| \\w*+)?)$"),
                     line);
    if (parts == NULL)
        return false;
    add_frame(reader, parts[1], parts[2], text_empty(parts[3]) ? reader->function : parts[3]);
    g_clear_pointer(&reader->function, g_free);
    reader->awaits_error = true;
    return true;
}

static void read_python_line(Reader *reader, const char *line)
{
    bool follows_frame = reader->follows_frame;
    if ((reader->follows_frame = read_python_frame(reader, line)))
        return;
    if (*line == '>' || (follows_frame && *line == ' '))
        text_set(&reader->stack.statement, line + strspn(line, "> "));
    if (reader->function == NULL)
        reader->function = regex_capture(REGEX("^ ++(?:async )?def (\\w++)"), line);
    const GRegex *marked = REGEX("^E ++(assert .*|(?:[\\w<>]++\\.)*+_?[A-Z]\\w*+(?:: .*)?$)");
    const GRegex *plain = REGEX("^((?:[\\w<>]++\\.)*+\\w++(?:: .*)?)$");
    char *error = reader->awaits_error && (reader->has_marks || reader->stack.frames->len > 0)
                      ? regex_capture(reader->has_marks ? marked : plain, line)
                      : NULL;
    if (error != NULL) {
        g_ptr_array_add(reader->stack.errors, error);
        reader->awaits_error = false;
    }
}

static void read_other_line(Reader *reader, const char *line)
{
    char *error = regex_capture(
        REGEX(
            "^\\s*+(?:Caused by: )?(panic: .*|"
            "(?:[\\w$]++(?:[.\\\\]|::))*+\\w*(?:Error|Exception|Failure)(?: \\[\\w++])?(?::.*)?$)"),
        line);
    if (error != NULL) {
        g_ptr_array_add(reader->stack.errors, error);
        return;
    }
    g_auto(GStrv) place = regex_groups(
        REGEX("(?<![\\w./@+-])(?=[\\w/@+-]*+\\.)([\\w./@+-]++):(\\d++)(?::in [`']([^']++)')?"),
        line);
    g_autofree char *caller =
        regex_capture(REGEX("^\\s*+at (?:async |new )?([^\\s(]++) ?\\("), line);
    if (place != NULL)
        add_frame(reader, place[1], place[2], caller ?: place[3]);
}

static void reverse(GPtrArray *list)
{
    for (size_t i = 0; i < list->len / 2; i++) {
        void *spare = list->pdata[i];
        list->pdata[i] = list->pdata[list->len - 1 - i];
        list->pdata[list->len - 1 - i] = spare;
    }
}

Stack stack_read(const char *text)
{
    Reader reader = {
        {g_ptr_array_new_with_free_func(frame_free), g_ptr_array_new_with_free_func(g_free)},
        .has_marks = regex_finds(REGEX("(?m)^E   "), text),
        .awaits_error = true,
    };
    reader.stack.is_python =
        reader.has_marks || regex_finds(REGEX("(?m)^ ++File \"[^\"\\n]++\", line \\d"), text);
    const Blob blob = blob_of_string("", text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *copy = g_strchomp(g_strndup(line.start, MIN(line.length, LINE_LIMIT)));
        (reader.stack.is_python ? read_python_line : read_other_line)(&reader, copy);
    }
    g_free(reader.function);
    if (reader.stack.is_python) {
        reverse(reader.stack.frames);
        reverse(reader.stack.errors);
    }
    return reader.stack;
}

void stack_clear(Stack *stack)
{
    g_ptr_array_unref(stack->frames);
    g_ptr_array_unref(stack->errors);
    g_free(stack->statement);
}
