#include "checks/risky/code/candidates.h"

#include "gate/base/regex.h"

enum { WORD_LIMIT = 64 };

/* All the words of one table of patterns. */
typedef struct {
    GPtrArray *candidates;
    GHashTable *numbers;             /* from a word to its number, counting from 1 */
    guint64 lengths[G_MAXUINT8 + 1]; /* by first byte, a bit for each length that a word has */
} Vocabulary;

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

/* Finds the next word at or after `*at`, moves past it and gives its length; 0 at the end. */
static size_t next_word(const char **at, const char *end)
{
    const char *start = *at;
    while (start < end && !is_word_byte(*start))
        start++;
    const char *stop = start;
    while (stop < end && is_word_byte(*stop))
        stop++;
    *at = stop;
    return stop - start;
}

static unsigned learn_word(Vocabulary *vocabulary, const char *start, size_t length)
{
    g_assert(length < WORD_LIMIT);
    g_autofree char *word = g_strndup(start, length);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->numbers, word));
    if (number == 0) {
        number = g_hash_table_size(vocabulary->numbers) + 1;
        g_hash_table_insert(vocabulary->numbers, g_steal_pointer(&word), GUINT_TO_POINTER(number));
        vocabulary->lengths[(guchar)*start] |= G_GUINT64_CONSTANT(1) << length;
    }
    return number;
}

static void learn_name(Vocabulary *vocabulary, const Pattern *pattern, const char *name)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){pattern, g_strdup(name), g_array_new(FALSE, FALSE, sizeof(unsigned))};
    const char *end = name + strlen(name);
    for (size_t length; (length = next_word(&name, end)) > 0;) {
        unsigned number = learn_word(vocabulary, name - length, length);
        g_array_append_val(candidate->words, number);
    }
    g_ptr_array_add(vocabulary->candidates, candidate);
}

static Vocabulary *vocabulary_new(const Pattern *patterns, size_t row_size)
{
    Vocabulary *vocabulary = g_new0(Vocabulary, 1);
    vocabulary->candidates = g_ptr_array_new();
    vocabulary->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Pattern *pattern = patterns; pattern->names != NULL;
         pattern = (const Pattern *)((const char *)pattern + row_size)) {
        g_auto(GStrv) names = g_strsplit(pattern->names, " ", -1);
        FOR_EACH_STRING(name, names)
            learn_name(vocabulary, pattern, name);
    }
    return vocabulary;
}

static const Vocabulary *vocabulary_of(const Pattern *patterns, size_t row_size)
{
    static GMutex lock;
    static GHashTable *by_table;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    if (by_table == NULL)
        by_table = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(by_table, patterns))
        g_hash_table_insert(by_table, (Pattern *)patterns, vocabulary_new(patterns, row_size));
    return g_hash_table_lookup(by_table, patterns);
}

/* For each word's number, whether the text has it. The caller frees it. */
static bool *words_present(const Vocabulary *vocabulary, const Blob *text)
{
    bool *present = g_new0(bool, g_hash_table_size(vocabulary->numbers) + 1);
    const char *at = text->bytes;
    for (size_t length; (length = next_word(&at, text->bytes + text->size)) > 0;) {
        const char *start = at - length;
        if (length >= WORD_LIMIT || (vocabulary->lengths[(guchar)*start] >> length & 1) == 0)
            continue;
        char word[WORD_LIMIT] = {0};
        memcpy(word, start, length);
        present[GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->numbers, word))] = true;
    }
    return present;
}

static bool has_words(const Candidate *candidate, const bool *present)
{
    for (unsigned i = 0; i < candidate->words->len; i++) {
        if (!present[g_array_index(candidate->words, unsigned, i)])
            return false;
    }
    return true;
}

GPtrArray *candidates_find(const Pattern *patterns, size_t row_size, const Blob *text)
{
    const Vocabulary *vocabulary = vocabulary_of(patterns, row_size);
    g_autofree bool *present = words_present(vocabulary, text);
    GPtrArray *found = g_ptr_array_new();
    const char *searched = NULL;
    bool has_context = true;
    FOR_EACH(Candidate, candidate, vocabulary->candidates) {
        if (!has_words(candidate, present))
            continue;
        if (candidate->pattern->only_with != searched) {
            searched = candidate->pattern->only_with;
            /* Past the limit, a search could take longer than any deadline allows. */
            has_context = searched == NULL || text->size > PARSE_SIZE_LIMIT ||
                          pattern_finds_in_blob(searched, text);
        }
        if (has_context)
            g_ptr_array_add(found, candidate);
    }
    return found;
}

static bool is_named(const Candidate *candidate, const char *name)
{
    const char *wanted = candidate->name;
    if (wanted[0] == '*')
        return g_str_has_suffix(name, wanted + strlen("*")) ||
               text_equal(name, wanted + strlen("*."));
    if (g_str_has_suffix(wanted, "*"))
        return strncmp(name, wanted, strlen(wanted) - strlen("*")) == 0 && !strchr(name, '(');
    return strcmp(name, wanted) == 0;
}

bool candidate_matches(const Candidate *candidate, const Syntax *syntax, const char *name)
{
    if (is_named(candidate, name))
        return true;
    FOR_EACH(const char, module, syntax->wildcard_imports) {
        g_autofree char *imported = g_strconcat(module, ".", name, NULL);
        if (!g_str_has_suffix(candidate->name, "*") && is_named(candidate, imported))
            return true;
    }
    return false;
}

const char *candidate_subject(const Candidate *candidate, const char *name)
{
    if (text_equal(name, "`"))
        return "backticks";
    return strchr("*?", candidate->name[0]) != NULL ? candidate->name + strlen("*.") : name;
}
