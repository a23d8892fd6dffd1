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

static size_t length_of(const Match *match)
{
    return match->end - match->start;
}

/* Whether `quiet` is a placeholder or a note that must not hide `loud`, whatever their ranks. */
static bool gives_way(const Match *quiet, const Match *loud)
{
    if (loud->harmless || match_is_note(loud) || !(quiet->harmless || match_is_note(quiet)))
        return false;
    /* One row can read the same text twice: broken by escapes, and decoded. */
    if (quiet->format == loud->format)
        return !quiet->harmless;
    if (rank(quiet->format) < 0)
        return loud->severity < SEVERITY_MEDIUM;
    return 2 * length_of(quiet) < length_of(loud);
}

static bool outranks(const Match *challenger, const Match *holder)
{
    if (gives_way(challenger, holder) || gives_way(holder, challenger))
        return gives_way(holder, challenger);
    if (rank(challenger->format) != rank(holder->format))
        return rank(challenger->format) < rank(holder->format);
    return length_of(challenger) > length_of(holder);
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
