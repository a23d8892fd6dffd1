#include "checks/secrets/formats/match.h"

void match_clear(SecretMatch *match)
{
    g_clear_pointer(&match->value, g_free);
    g_clear_pointer(&match->name, g_free);
    if (match->vaguer != NULL)
        match_clear(match->vaguer);
    g_clear_pointer(&match->vaguer, g_free);
}

Matches *matches_new(void)
{
    Matches *matches = g_array_new(FALSE, FALSE, sizeof(SecretMatch));
    g_array_set_clear_func(matches, (GDestroyNotify)match_clear);
    return matches;
}

static int compare_starts(const void *left, const void *right)
{
    return THREE_WAY(((const SecretMatch *)left)->start, ((const SecretMatch *)right)->start);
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

static size_t length_of(const SecretMatch *match)
{
    return match->end - match->start;
}

/* Whether `minor` weighs less and must not hide `major`, whatever their ranks. */
static bool gives_way(const SecretMatch *minor, const SecretMatch *major)
{
    if (minor->format->refines && !minor->harmless && !match_blocks(minor) && !major->harmless &&
        match_blocks(major))
        return true;
    if (major->harmless || match_is_note(major) || !(minor->harmless || match_is_note(minor)))
        return false;
    /* One row can read the same text twice: broken by escapes, and decoded. */
    if (minor->format == major->format)
        return !minor->harmless;
    if (rank(minor->format) < 0)
        return major->severity < SEVERITY_MEDIUM;
    return 2 * length_of(minor) < length_of(major);
}

static bool outranks(const SecretMatch *challenger, const SecretMatch *holder)
{
    if (gives_way(challenger, holder) || gives_way(holder, challenger))
        return gives_way(holder, challenger);
    if (rank(challenger->format) != rank(holder->format))
        return rank(challenger->format) < rank(holder->format);
    return length_of(challenger) > length_of(holder);
}

static void swap(SecretMatch *left, SecretMatch *right)
{
    SecretMatch held = *left;
    *left = *right;
    *right = held;
}

static void remember_vaguer(SecretMatch *winner, SecretMatch *loser)
{
    if (!winner->format->refines || loser->format->refines || loser->harmless)
        return;
    if (winner->vaguer == NULL)
        winner->vaguer = g_new0(SecretMatch, 1);
    if (winner->vaguer->format == NULL || outranks(loser, winner->vaguer))
        swap(winner->vaguer, loser);
}

static void settle_overlap(SecretMatch *holder, SecretMatch *challenger)
{
    if (outranks(challenger, holder)) {
        swap(holder, challenger);
        if (holder->format->refines && holder->vaguer == NULL)
            holder->vaguer = g_steal_pointer(&challenger->vaguer);
    }
    remember_vaguer(holder, challenger);
}

static void drop_overlaps(Matches *matches)
{
    size_t kept = 0;
    for (size_t i = 0; i < matches->len; i++) {
        SecretMatch *match = matches_at(matches, i);
        if (kept == 0 || match->start >= matches_at(matches, kept - 1)->end)
            swap(matches_at(matches, kept++), match);
        else
            settle_overlap(matches_at(matches, kept - 1), match);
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

void matches_resolve_overlaps(Matches *matches)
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
