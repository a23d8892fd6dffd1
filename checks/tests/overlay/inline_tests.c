#include "checks/tests/overlay/inline_tests.h"

#include "checks/syntax/cache.h"
#include "gate/base/pairing.h"

bool inline_tests_apply(const char *path)
{
    const Language *language = language_of_path(path);
    return language != NULL && language->inline_tests != INLINE_NONE;
}

static void append_range(GString *out, const char *text, size_t start, size_t end)
{
    g_string_append_len(out, text + start, (gssize)(end - start));
}

typedef struct InlineTest {
    const Item *item;
    char *keys[2]; /* its name with the text that runs, and its name alone */
    const struct InlineTest *partner;
} InlineTest;

static void inline_test_free(void *data)
{
    InlineTest *test = data;
    g_free(test->keys[0]);
    g_free(test->keys[1]);
    g_free(test);
}

static void add_test(GPtrArray *tests, const char *kind, const Item *item, Range runs,
                     const char *text)
{
    g_autofree char *running = range_text(runs, text);
    char *name = g_strconcat(kind, " ", item->name, NULL);
    const InlineTest test = {item, {g_strconcat(name, "\n", running, NULL), name}};
    g_ptr_array_add(tests, g_memdup2(&test, sizeof test));
}

static int compare_starts(const void *left, const void *right)
{
    return item_compare_starts(&(*(InlineTest *const *)left)->item,
                               &(*(InlineTest *const *)right)->item);
}

static GPtrArray *list_tests(const Outline *outline, const char *text)
{
    GPtrArray *tests = g_ptr_array_new_with_free_func(inline_test_free);
    FOR_EACH(const Item, item, outline->examples)
        add_test(tests, "example", item, item->body, text);
    FOR_EACH(const Item, item, outline->test_only) {
        /* What is public, or is a field or a statement, has to fit the code around it. */
        const char *start = text + item->body.start;
        if (item->is_nested && (strncmp(start, "mod ", 4) == 0 || strncmp(start, "fn ", 3) == 0))
            add_test(tests, item->node_type, item, item->whole, text);
    }
    g_ptr_array_sort(tests, compare_starts);
    return tests;
}

static void pair_up(GPtrArray *present, GPtrArray *wanted, size_t key)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    FOR_EACH(InlineTest, test, wanted)
        unpaired_add(unpaired, test->partner == NULL ? test->keys[key] : NULL, test);
    FOR_EACH(InlineTest, test, present) {
        InlineTest *partner =
            unpaired_take(unpaired, test->partner == NULL ? test->keys[key] : NULL);
        if (partner != NULL) {
            test->partner = partner;
            partner->partner = test;
        }
    }
}

char *inline_tests_swap_paired(const char *path, const char *code, const char *tests)
{
    if (!outline_may_have_tests(path, code) || !outline_may_have_tests(path, tests))
        return NULL;
    g_autoptr(Outline) own = outline_cached(path, code);
    g_autoptr(Outline) other = outline_cached(path, tests);
    g_autoptr(GPtrArray) present = list_tests(own, code);
    g_autoptr(GPtrArray) wanted = list_tests(other, tests);
    pair_up(present, wanted, 0);
    pair_up(present, wanted, 1);
    g_autoptr(GString) out = g_string_new(NULL);
    size_t copied = 0;
    FOR_EACH(const InlineTest, test, present) {
        const InlineTest *partner = test->partner;
        if (partner == NULL || text_equal(partner->keys[0], test->keys[0]) ||
            test->item->whole.start < copied)
            continue;
        append_range(out, code, copied, test->item->whole.start);
        append_range(out, tests, partner->item->whole.start, partner->item->whole.end);
        copied = test->item->whole.end;
    }
    return copied > 0 ? g_strconcat(out->str, code + copied, NULL) : NULL;
}

/* A file taken apart at its top level. */
typedef struct {
    GString *code, *macros, *tests;
    gssize macros_at; /* where in `code` the first of `macros` stood, or -1 */
} Parts;

static void parts_clear(Parts *parts)
{
    g_string_free(parts->code, true);
    g_string_free(parts->macros, true);
    g_string_free(parts->tests, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

/* With the blank lines above it, back to `floor`, and the end of its last line. */
static Range with_lines(Range range, const char *text, size_t floor)
{
    size_t start = MAX(range.start, floor);
    while (start > floor && g_ascii_isspace(text[start - 1]))
        start--;
    const char *line_end = start > floor ? memchr(text + start, '\n', range.start - start) : NULL;
    start = line_end != NULL ? (size_t)(line_end - text) + 1 : start;
    const char *rest = text + range.end + strspn(text + range.end, " \t\r");
    if (strncmp(rest, "//", 2) == 0)
        rest = strchrnul(rest, '\n');
    return (Range){start, MAX((size_t)(rest - text) + (*rest == '\n'), start)};
}

static Parts split(const char *path, const char *text)
{
    g_autoptr(Outline) outline = outline_cached(path, text);
    Parts parts = {g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), -1};
    size_t copied = 0;
    FOR_EACH(const Item, item, outline->test_only) {
        if (item->is_nested)
            continue;
        Range range = with_lines(item->whole, text, copied);
        append_range(parts.code, text, copied, range.start);
        bool is_macro = text_equal(item->node_type, "macro_definition") ||
                        item_has_attribute(item, "^#\\[macro_use]");
        if (is_macro && parts.macros_at < 0)
            parts.macros_at = (gssize)parts.code->len;
        GString *place = is_macro ? parts.macros : parts.tests;
        append_range(place, text, range.start, range.end);
        g_string_append(place, text[range.end - 1] == '\n' ? "" : "\n");
        copied = range.end;
    }
    g_string_append(parts.code, text + copied);
    return parts;
}

static char *join_tests(const Parts *parts)
{
    return g_strstrip(g_strconcat(parts->macros->str, parts->tests->str, NULL));
}

static char *swap_top_level(const char *path, const char *code, const char *tests)
{
    g_auto(Parts) own = split(path, code);
    g_auto(Parts) other = split(path, tests);
    g_autofree char *present = join_tests(&own);
    g_autofree char *wanted = join_tests(&other);
    if (text_equal(present, wanted))
        return NULL;
    /* Items may stand in any order, except that a macro must come before its uses. */
    if (own.code->len > 0 && own.code->str[own.code->len - 1] != '\n')
        g_string_append_c(own.code, '\n');
    g_string_insert(own.code, own.macros_at, other.macros->str);
    return g_strconcat(own.code->str, other.tests->str, NULL);
}

char *inline_tests_swap(const char *path, const char *code, const char *tests)
{
    g_autofree char *mixed = inline_tests_swap_paired(path, code, tests);
    char *swapped =
        language_has_test_items(path) ? swap_top_level(path, mixed ?: code, tests) : NULL;
    return swapped ?: g_steal_pointer(&mixed);
}
