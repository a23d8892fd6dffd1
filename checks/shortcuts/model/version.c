#include "checks/shortcuts/model/version.h"

#include "gate/base/regex.h"

enum { QUOTED_LINES = 4, QUOTED_LINE_LIMIT = 200, OVERLOADS_LIMIT = 64 };

static GArray *count_lines(const Hunks *hunks, unsigned lines, bool is_base, bool with_gaps)
{
    GArray *counts = g_array_new(FALSE, TRUE, sizeof(unsigned));
    unsigned *count = (unsigned *)g_array_set_size(counts, lines + 1)->data;
    for (unsigned i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        unsigned start = is_base ? hunk->old_start : hunk->new_start;
        unsigned end = start + (is_base ? hunk->old_count : hunk->new_count);
        unsigned margin = with_gaps && start == end;
        for (unsigned line = MAX(start - margin, 1); line < end + margin && line <= lines; line++)
            count[line] = 1;
    }
    for (unsigned line = 1; line <= lines; line++)
        count[line] += count[line - 1];
    return counts;
}

void version_open(Version *version, Blob *text, const Hunks *hunks, bool is_base)
{
    version->language = language_of_file(text);
    version->text = text;
    version->lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (Line line = {0}; text_next_line(text, &line);)
        g_array_append_val(version->lines, line);
    version->changed = count_lines(hunks, version->lines->len, is_base, false);
    version->touched = count_lines(hunks, version->lines->len, is_base, true);
}

void version_clear(Version *version)
{
    g_clear_pointer(&version->by_key, g_tree_unref);
    g_clear_pointer(&version->functions, g_ptr_array_unref);
    g_clear_pointer(&version->outline, outline_unref);
    g_clear_pointer(&version->lines, g_array_unref);
    g_clear_pointer(&version->changed, g_array_unref);
    g_clear_pointer(&version->touched, g_array_unref);
    g_clear_pointer(&version->text, blob_free);
}

static bool counts_any(const GArray *counts, unsigned first, unsigned last)
{
    first = MAX(first, 1);
    last = MIN(last, counts->len - 1);
    return first <= last &&
           g_array_index(counts, unsigned, last) > g_array_index(counts, unsigned, first - 1);
}

bool version_changes(const Version *version, unsigned first, unsigned last)
{
    return counts_any(version->changed, first, last);
}

bool version_touches(const Version *version, unsigned first, unsigned last)
{
    return counts_any(version->touched, first, last);
}

Blob version_span(const Version *version, unsigned first, unsigned last)
{
    last = MIN(last, version->lines->len);
    if (first < 1 || first > last)
        return (Blob){version->text->path, "", 0};
    const char *start = g_array_index(version->lines, Line, first - 1).start;
    const Line *end = &g_array_index(version->lines, Line, last - 1);
    return (Blob){version->text->path, start, end->start + end->length - start};
}

char *version_quote(const Version *version, unsigned first, unsigned last, const char *prefix)
{
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
    size_t indent = strspn(version_span(version, first, first).bytes, " \t");
    for (unsigned number = first; number <= last; number++) {
        Blob line = version_span(version, number, number);
        /* A long line is left out whole: half of a secret would get past the scrubber. */
        if (number == first + QUOTED_LINES || line.size > QUOTED_LINE_LIMIT) {
            g_ptr_array_add(quoted, g_strconcat(prefix, "…", NULL));
            break;
        }
        size_t cut = MIN(indent, strspn(line.bytes, " \t"));
        g_ptr_array_add(
            quoted, g_strdup_printf("%s%.*s", prefix, (int)(line.size - cut), line.bytes + cut));
    }
    return list_join(quoted, "\n");
}

static bool same_parameters(const Function *left, const Function *right)
{
    const GPtrArray *ours = left->item != NULL ? left->item->parameters : NULL;
    const GPtrArray *theirs = right->item != NULL ? right->item->parameters : NULL;
    for (size_t i = 0; i < list_length(ours) && i < list_length(theirs); i++) {
        const Parameter *one = ours->pdata[i];
        const Parameter *other = theirs->pdata[i];
        if (!text_equal(one->name, other->name) || !text_equal(one->type, other->type))
            return false;
    }
    return list_length(ours) == list_length(theirs);
}

const Function *version_find(const Version *version, const Function *other)
{
    const GPtrArray *namesakes =
        version->by_key != NULL ? g_tree_lookup(version->by_key, other->key) : NULL;
    if (list_length(namesakes) == 1)
        return namesakes->pdata[0];
    const Function *found = NULL;
    for (size_t i = 0; i < MIN(list_length(namesakes), OVERLOADS_LIMIT); i++) {
        const Function *function = namesakes->pdata[i];
        /* Overloads that only declare types have the parameters of the one that works. */
        if (same_parameters(function, other) &&
            (found == NULL || !found->is_read ||
             (found->body != other->body && function->body == other->body)))
            found = function;
    }
    return found;
}

GTree *function_inputs(const Function *function)
{
    GTree *inputs = string_map_new(NULL);
    FOR_EACH(const Parameter, parameter, function->item ? function->item->parameters : NULL)
        regex_collect(REGEX("\\b(?!(?:self|cls|this|mut)\\b)([A-Za-z]\\w*+)"), parameter->name,
                      inputs);
    return inputs;
}

const char *function_name(const Function *function)
{
    return function->item != NULL ? function->item->name : function->key;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (guchar)byte >= 0x80;
}

bool words_next(const Blob *text, Blob *word)
{
    const char *end = text->bytes + text->size;
    const char *at = word->bytes != NULL ? word->bytes + word->size : text->bytes;
    while (at < end && !is_word_byte(*at))
        at++;
    word->bytes = at;
    while (at < end && is_word_byte(*at))
        at++;
    word->size = at - word->bytes;
    return word->size > 0;
}

bool words_have(const Blob *text, const char *word)
{
    size_t length = strlen(word);
    const char *end = text->bytes + text->size;
    for (const char *at = text->bytes; length > 0 && (at = memmem(at, end - at, word, length));
         at += length) {
        if ((at == text->bytes || !is_word_byte(at[-1])) &&
            (at + length == end || !is_word_byte(at[length])))
            return true;
    }
    return false;
}
