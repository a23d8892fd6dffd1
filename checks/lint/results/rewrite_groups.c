#include "checks/lint/results/rewrite_groups.h"

#include "gate/base/text.h"

/* What the rewrites so far have added, less what they have removed. */
typedef struct {
    guint64 words; /* a sum of hashes, so that their order plays no part */
    gint64 open_brackets;
} Balance;

typedef struct {
    Balance balance; /* before it */
    bool reindents;
    bool starts_block; /* its first line, or one since the last rewrite, is not indented */
} Summary;

static void weigh(Balance *balance, const Line *line, int sign)
{
    enum { MULTIPLIER = 1000003 };
    guint64 word = 0;
    for (size_t i = 0; i <= line->length; i++) {
        char byte = i < line->length ? line->start[i] : ' ';
        bool in_word = g_ascii_isalnum(byte);
        balance->words += in_word ? 0 : (guint64)sign * word * word;
        word = in_word ? word * MULTIPLIER + (guchar)g_ascii_tolower(byte) : 0;
        if (byte != '\0' && strchr("([{)]}", byte) != NULL)
            balance->open_brackets += strchr("([{", byte) != NULL ? sign : -sign;
    }
}

/* -1 for a blank line. */
static gssize indent_of(const Line *line)
{
    size_t count = 0;
    while (count < line->length && g_ascii_isspace(line->start[count]))
        count++;
    return count < line->length ? (gssize)count : -1;
}

typedef struct {
    gssize first, last; /* the indentation of its lines that are not blank, or -1 */
    bool follows_top_level;
} Side;

static Side read_side(const Blob *blob, Line *line, unsigned start, unsigned count,
                      Balance *balance, int sign)
{
    Side side = {-1, -1};
    while (line->number + 1 < start + count && text_next_line(blob, line)) {
        gssize indent = indent_of(line);
        side.follows_top_level |= line->number <= start && indent == 0;
        if (line->number < start || indent < 0)
            continue;
        weigh(balance, line, sign);
        side.first = side.first < 0 ? indent : side.first;
        side.last = indent;
    }
    return side;
}

/* One for each rewrite, and a last with the final balance. */
static Summary *summarise(const Blob *original, const Blob *formatted, const Hunks *rewrites)
{
    Summary *summaries = g_new0(Summary, rewrites->len + 1);
    Line before = {0};
    Line after = {0};
    for (guint i = 0; i < rewrites->len; i++) {
        const Hunk *hunk = &g_array_index(rewrites, Hunk, i);
        Balance *balance = &summaries[i + 1].balance;
        *balance = summaries[i].balance;
        Side old = read_side(original, &before, hunk->old_start, hunk->old_count, balance, -1);
        Side new = read_side(formatted, &after, hunk->new_start, hunk->new_count, balance, 1);
        summaries[i].reindents =
            old.first >= 0 && new.first >= 0 && (old.first != new.first || old.last != new.last);
        summaries[i].starts_block = old.follows_top_level;
    }
    return summaries;
}

static int compare_words(const void *left, const void *right)
{
    return THREE_WAY(*(const guint64 *)left, *(const guint64 *)right);
}

/* The first rewrite after `first` that does without those before it. `last_with` says where each
 * balance of words is last seen: words that never come back were respelled, not moved. */
static guint end_of_group(const Summary *summaries, guint count, guint first, GTree *last_with)
{
    const Balance *start = &summaries[first].balance;
    bool words_return = GPOINTER_TO_UINT(g_tree_lookup(last_with, &start->words)) > first;
    bool in_reindented_block = false;
    guint next = first + 1;
    for (; next < count; next++) {
        const Summary *summary = &summaries[next];
        in_reindented_block =
            (in_reindented_block || summaries[next - 1].reindents) && !summary->starts_block;
        words_return &= summary->balance.words != start->words;
        if (!in_reindented_block && !words_return &&
            summary->balance.open_brackets == start->open_brackets)
            break;
    }
    return next;
}

Hunks *rewrites_complete(const Blob *original, const Blob *formatted, const Hunks *rewrites,
                         const bool *wanted)
{
    g_autofree Summary *summaries = summarise(original, formatted, rewrites);
    g_autoptr(GTree) last_with = g_tree_new(compare_words);
    for (guint i = 0; i <= rewrites->len; i++)
        g_tree_insert(last_with, &summaries[i].balance.words, GUINT_TO_POINTER(i));
    Hunks *chosen = g_array_new(FALSE, FALSE, sizeof(Hunk));
    for (guint first = 0, end = 0; first < rewrites->len; first = end) {
        end = end_of_group(summaries, rewrites->len, first, last_with);
        if (memchr(wanted + first, true, end - first) != NULL)
            g_array_append_vals(chosen, &g_array_index(rewrites, Hunk, first), end - first);
    }
    return chosen;
}
