#include "checks/secrets/formats/match.h"

void match_clear(Match *match)
{
    g_clear_pointer(&match->value, g_free);
    g_clear_pointer(&match->name, g_free);
}

Matches *matches_new(void)
{
    Matches *matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_array_set_clear_func(matches, (GDestroyNotify)match_clear);
    return matches;
}

static int compare_starts(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void matches_sort(Matches *matches)
{
    g_array_sort(matches, compare_starts);
}

/* A policy's own patterns come before the table. */
static ptrdiff_t rank(const SecretFormat *format)
{
    bool custom = format->shape == SHAPE_FREE || format->shape == SHAPE_LITERAL;
    return custom ? -1 : format - secret_formats;
}

static bool outranks(const Match *challenger, const Match *holder)
{
    if (rank(challenger->format) != rank(holder->format))
        return rank(challenger->format) < rank(holder->format);
    return challenger->end - challenger->start > holder->end - holder->start;
}

static void swap(Match *left, Match *right)
{
    Match held = *left;
    *left = *right;
    *right = held;
}

static void drop_overlaps(Matches *matches)
{
    size_t kept = 0;
    for (size_t i = 0; i < matches->len; i++) {
        Match *match = matches_at(matches, i);
        if (kept == 0 || match->start >= matches_at(matches, kept - 1)->end)
            swap(matches_at(matches, kept++), match);
        else if (outranks(match, matches_at(matches, kept - 1)))
            swap(matches_at(matches, kept - 1), match);
    }
    g_array_set_size(matches, kept);
}

static void drop_harmless(Matches *matches)
{
    size_t kept = 0;
    for (size_t i = 0; i < matches->len; i++) {
        if (!matches_at(matches, i)->harmless)
            swap(matches_at(matches, kept++), matches_at(matches, i));
    }
    g_array_set_size(matches, kept);
}

void matches_settle(Matches *matches)
{
    matches_sort(matches);
    drop_overlaps(matches);
    drop_harmless(matches);
}

bool candidate_lower(Candidate *candidate, Confidence confidence, const char *doubt)
{
    if (confidence > candidate->match.confidence) {
        candidate->match.confidence = confidence;
        candidate->match.doubt = doubt;
    }
    return true;
}

bool candidate_dismiss(Candidate *candidate)
{
    candidate->match.harmless = true;
    return true;
}
