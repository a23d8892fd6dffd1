#include "checks/shortcuts/rules/examples.h"

#include "checks/project/path_kind.h"
#include "gate/base/regex.h"
#include "gate/git/tree.h"

/* A test's input and its expected value are neighbours among its literals, whether they stand in an
 * assertion, in a row of a table or in a few statements. */
enum { OTHER_LITERALS_LIMIT = 6, LINES_APART_LIMIT = 12, PLACES_LIMIT = 200, WORD_LIMIT = 128 };

typedef struct {
    GPtrArray *values; /* the literals, in order */
    GArray *lines;     /* unsigned, for each */
    GTree *places;     /* a GArray of indexes for each value */
    GTree *calls;      /* "LINE name" */
} Literals;

static void literals_clear(Literals *literals)
{
    g_clear_pointer(&literals->values, g_ptr_array_unref);
    g_clear_pointer(&literals->lines, g_array_unref);
    g_clear_pointer(&literals->places, g_tree_unref);
    g_clear_pointer(&literals->calls, g_tree_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Literals, literals_clear)

static void add_token(Literals *literals, const Tokens *tokens, size_t index)
{
    const Token *token = tokens_at(tokens, index);
    const Token *next = tokens_at(tokens, index + 1);
    if (token->kind == TOKEN_WORD && token_is(next, STRINGS("("))) {
        g_autofree char *call = g_strdup_printf("%u %s", token->line, token->text);
        string_map_add(literals->calls, call);
    }
    /* The key of `result["total"]` or `{"total": 3}` is no input. */
    const Token *holder = tokens_at(tokens, index - 2);
    bool is_indexed = holder->kind == TOKEN_WORD || token_is(holder, STRINGS(")", "]"));
    bool is_key = token->kind == TOKEN_STRING && pattern_finds("^\\w+$", token->text) &&
                  (token_is(next, STRINGS(":", "=>")) ||
                   (token_is(next, STRINGS("]")) && is_indexed &&
                    token_is(tokens_at(tokens, index - 1), STRINGS("["))));
    literals_add(literals->values, token);
    for (guint i = literals->lines->len; i < literals->values->len; i++) {
        const char *value = literals->values->pdata[i];
        g_array_append_val(literals->lines, token->line);
        if (!string_map_has(literals->places, value))
            string_map_put(literals->places, value, g_array_new(FALSE, FALSE, sizeof(guint)));
        if (!is_key)
            g_array_append_val((GArray *)g_tree_lookup(literals->places, value), i);
    }
}

/* With `only`, just what is in those items. */
static bool literals_read(Literals *literals, const Blob *text, const GPtrArray *only,
                          GError **error)
{
    g_autoptr(Syntax) syntax =
        parser_check_size(text, error)
            ? syntax_parse(language_of_file(text), text, parser_deadline(), error)
            : NULL;
    if (syntax == NULL)
        return false;
    *literals = (Literals){g_ptr_array_new_with_free_func(g_free),
                           g_array_new(FALSE, FALSE, sizeof(unsigned)),
                           string_map_new((GDestroyNotify)g_array_unref), string_map_new(NULL)};
    g_autoptr(Tokens) tokens = tokens_of(syntax, NO_NODE);
    tokens_append(tokens, syntax, syntax_root(syntax), G_MAXSIZE);
    for (size_t i = 0, next = 0; i < tokens->len; i++) {
        const Item *item = NULL;
        while ((item = list_at(only, next)) != NULL &&
               item->whole.end <= tokens_at(tokens, i)->start)
            next++;
        if (only == NULL || (item != NULL && item->whole.start <= tokens_at(tokens, i)->start))
            add_token(literals, tokens, i);
    }
    return true;
}

static unsigned line_at(const Literals *literals, size_t index)
{
    return g_array_index(literals->lines, unsigned, index);
}

/* Takes each of `values` out of `near`, and says whether all were there. */
static bool take_all(GPtrArray *near, const GPtrArray *values)
{
    FOR_EACH(const char, value, values) {
        guint index = 0;
        if (!g_ptr_array_find_with_equal_func(near, value, g_str_equal, &index))
            return false;
        g_ptr_array_remove_index_fast(near, index);
    }
    return true;
}

static bool is_truth(const Answer *answer)
{
    return answer->outputs->len == 1 &&
           strings_contain(STRINGS("true", "false", "null"), answer->outputs->pdata[0]);
}

static bool is_at(const Literals *literals, size_t anchor, const Wanted *wanted, bool is_named)
{
    const Answer *answer = wanted->answer;
    size_t reach = answer->inputs->len + answer->outputs->len + OTHER_LITERALS_LIMIT;
    unsigned line = line_at(literals, anchor);
    g_autofree char *call = g_strdup_printf("%u %s", line, function_name(wanted->function));
    bool is_called = string_map_has(literals->calls, call);
    /* Any test has a `true` or a small number somewhere near. */
    bool is_common = is_truth(answer) || (!is_named && answer->outputs->len == 1 &&
                                          pattern_finds("^\\d?$", answer->outputs->pdata[0]));
    unsigned apart = is_common ? 0 : LINES_APART_LIMIT;
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    for (size_t i = anchor - MIN(anchor, reach); i <= anchor + reach && i < literals->lines->len;
         i++) {
        if (line_at(literals, i) + apart >= line && line_at(literals, i) <= line + apart)
            g_ptr_array_add(near, literals->values->pdata[i]);
    }
    if (!take_all(near, answer->inputs))
        return false;
    /* `assert is_prime(97)` spells no value. */
    return is_truth(answer) ? is_called || (is_named && take_all(near, answer->outputs))
                            : take_all(near, answer->outputs);
}

static void look_for(Wanted *wanted, const Literals *literals, const char *path, bool is_named)
{
    const GArray *places = g_tree_lookup(literals->places, wanted->answer->inputs->pdata[0]);
    for (guint i = 0; places != NULL && i < MIN(places->len, PLACES_LIMIT); i++) {
        guint anchor = g_array_index(places, guint, i);
        if (is_at(literals, anchor, wanted, is_named)) {
            wanted->test_path = g_strdup(path);
            wanted->test_line = line_at(literals, anchor);
            return;
        }
    }
}

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    GTree *by_input; /* a GPtrArray of Wanted for the first word of each one's first input */
    GTree *by_name;  /* a GPtrArray of Source for the name of each of their functions */
} Finder;

/* `250m`, `50_000` and `0xFF` are indexed by their values. */
static void add_known_number(const Finder *finder, GTree *known, char *word)
{
    if (word[strspn(word, "0123456789")] == '\0')
        return;
    g_autoptr(GPtrArray) value = g_ptr_array_new_with_free_func(g_free);
    literals_add(value, &(Token){TOKEN_NUMBER, word});
    if (string_map_has(finder->by_input, value->pdata[0]))
        string_map_add(known, value->pdata[0]);
}

/* The words of the text that either index has. Most tests have none, and are not parsed. */
static GTree *known_words(const Finder *finder, const Blob *text)
{
    GTree *known = string_map_new(NULL);
    for (Blob word = {0}; words_next(text, &word);) {
        char copy[WORD_LIMIT] = "";
        memcpy(copy, word.bytes, MIN(word.size, sizeof copy - 1));
        if (string_map_has(finder->by_input, copy) || string_map_has(finder->by_name, copy))
            string_map_add(known, copy);
        else if (g_ascii_isdigit(*copy))
            add_known_number(finder, known, copy);
    }
    return known;
}

static void search_text(const Finder *finder, const Blob *text, const GPtrArray *only)
{
    g_autoptr(GTree) known = known_words(finder, text);
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE(node, known) {
        FOR_EACH(Source, source, g_tree_lookup(finder->by_name, g_tree_node_key(node)))
            g_hash_table_add(tested, source);
    }
    bool is_changed = change_find_file(finder->input->change, text->path) != NULL;
    g_auto(Literals) literals = {0};
    g_autoptr(GError) why = NULL;
    FOR_EACH_NODE(node, known) {
        FOR_EACH(Wanted, wanted, g_tree_lookup(finder->by_input, g_tree_node_key(node))) {
            if (wanted->test_path != NULL ||
                (!is_changed && !g_hash_table_contains(tested, wanted->source)))
                continue;
            if (literals.values == NULL && !literals_read(&literals, text, only, &why)) {
                finding_add_incomplete(finder->findings, text->path,
                                       "This test was not searched for hard-coded answers: %s",
                                       why->message)
                    ->confidence = CONFIDENCE_INFORMATIONAL;
                return;
            }
            look_for(wanted, &literals, text->path,
                     string_map_has(known, function_name(wanted->function)));
        }
    }
}

static void index_wanted(Finder *finder, const GPtrArray *wanted, GHashTable *sources)
{
    FOR_EACH(const Wanted, one, wanted) {
        Blob input = blob_of_string("", one->answer->inputs->pdata[0]);
        Blob word = {0};
        g_autofree char *first = words_next(&input, &word)
                                     ? g_strndup(word.bytes, MIN(word.size, WORD_LIMIT - 1))
                                     : NULL;
        list_map_add(finder->by_input, first ?: function_name(one->function), one);
        if (!g_hash_table_add(sources, (Source *)one->source))
            continue;
        FOR_EACH(const Function, function, one->source->head.functions)
            list_map_add(finder->by_name, function_name(function), one->source);
    }
}

bool examples_find(const CheckInput *input, const GPtrArray *wanted, FindingList *findings,
                   GError **error)
{
    g_autoptr(GPtrArray) files = tree_list(input->view, &input->change->head, error);
    if (files == NULL)
        return false;
    g_autoptr(GTree) by_input = list_map_new();
    g_autoptr(GTree) by_name = list_map_new();
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    Finder finder = {input, findings, by_input, by_name};
    index_wanted(&finder, wanted, sources);
    FOR_EACH(const Wanted, one, wanted) {
        const Version *head = &one->source->head;
        if (g_hash_table_remove(sources, one->source) && head->outline->test_only->len > 0)
            search_text(&finder, head->text, head->outline->test_only);
    }
    FOR_EACH(const TreeFile, file, files) {
        if (!tree_file_is_regular(file) || language_of_path(file->path) == NULL ||
            !source_is_test(input->policy, file->path) || path_is_vendored(file->path))
            continue;
        g_autoptr(Blob) text =
            text_decode_take(view_load(input->view, file, PARSE_SIZE_LIMIT, NULL), NULL);
        if (text != NULL)
            search_text(&finder, text, NULL);
    }
    return true;
}
