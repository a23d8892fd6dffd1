#include "checks/risky/flow/taint.h"

#include "gate/base/regex.h"

enum { WAY_LIMIT = 10, LEAD_LIMIT = 200, TEXT_BLOCK = 4096, FIELDS_COMPARED = 32 };

const Taint taint_empty_text = {.lead = LEAD_EMPTY};

Arena *arena_new(void)
{
    Arena arena = {g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_tree_unref),
                   g_string_chunk_new(TEXT_BLOCK)};
    return g_memdup2(&arena, sizeof arena);
}

void arena_free(Arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->maps);
    g_string_chunk_free(arena->texts);
    g_free(arena);
}

void *arena_copy(Arena *arena, const void *block, size_t size)
{
    void *copy = g_memdup2(block, size);
    g_ptr_array_add(arena->blocks, copy);
    arena->size += size;
    return copy;
}

const char *arena_take(Arena *arena, char *text)
{
    g_autofree char *taken = text;
    arena->size += taken != NULL ? strlen(taken) : 0;
    return taken != NULL ? g_string_chunk_insert(arena->texts, taken) : NULL;
}

const Way *way_add(Arena *arena, const Way *way, unsigned line)
{
    if (way != NULL && way->line == line)
        return way;
    /* A long way keeps its start and its end. */
    if (way != NULL && way->length == WAY_LIMIT)
        way = way->earlier;
    return ARENA_NEW(arena, Way, line, way != NULL ? way->length + 1 : 1, way);
}

const Way *way_append(Arena *arena, const Way *way, const Way *rest)
{
    return rest != NULL ? way_add(arena, way_append(arena, way, rest->earlier), rest->line) : way;
}

Dangers strand_dangers(const Strand *strand)
{
    Dangers dangers = strand->dangers;
    for (const Origin *origin = strand->origin; origin != NULL; origin = origin->whole)
        dangers &= ~origin->checked;
    return dangers;
}

const Taint *taint_new(Arena *arena, const Taint *taint)
{
    bool says_nothing = taint->count == 0 && taint->parts == NULL && taint->fields == NULL &&
                        taint->lead == LEAD_FIXED && !taint->is_structure && !taint->has_markup &&
                        !taint->takes_no_text;
    return says_nothing ? NULL : arena_copy(arena, taint, sizeof *taint);
}

const Taint *taint_of_origin(Arena *arena, Origin *origin, const Part *holds, unsigned line)
{
    Taint taint = {holds->parts, origin, .is_structure = holds->is_collection};
    if (holds->dangers != 0)
        taint.strands[taint.count++] = (Strand){origin, way_add(arena, NULL, line), holds->dangers};
    return taint_new(arena, &taint);
}

/* Of a format, only what stands before the first value counts. */
static Lead lead_of(const Blob *text)
{
    size_t length = 0;
    while (length < MIN(text->size, LEAD_LIMIT) && strchr("%{", text->bytes[length]) == NULL)
        length++;
    if (length == 0)
        return LEAD_EMPTY;
    if (length == 1 && text->bytes[0] == '/')
        return LEAD_ROOT;
    bool is_host =
        (memchr(text->bytes, ':', length) != NULL || strchr("/h", text->bytes[0]) != NULL) &&
        regex_finds_in(
            REGEX("^((\\w+:)?//[\\w.:@-]*|:[/\\d]*|https?:?|(?i:location|redirect):\\s*)\\z"),
            text->bytes, length);
    return is_host ? LEAD_HOST : LEAD_FIXED;
}

const Taint *taint_of_text(Arena *arena, const Blob *text)
{
    Taint taint = {.lead = lead_of(text)};
    taint.has_markup = memchr(text->bytes, '<', text->size) != NULL &&
                       regex_finds_in(REGEX("<[/!]?[A-Za-z]"), text->bytes, text->size);
    taint.takes_no_text =
        memchr(text->bytes, '%', text->size) != NULL &&
        !regex_finds_in(REGEX("\\{|%(\\(\\w+\\)|\\[\\d\\]|[-+#*.$\\d])*+[srvaq@]"), text->bytes,
                        text->size);
    return taint_new(arena, &taint);
}

/* Past the limit, request data takes the place of a parameter. */
static void add_strand(Taint *taint, const Strand *strand)
{
    if (strand_dangers(strand) == 0)
        return;
    for (Strand *known = taint->strands; known < taint->strands + taint->count; known++) {
        if (known->origin == strand->origin) {
            known->way = (strand->dangers & ~known->dangers) != 0 ? strand->way : known->way;
            known->dangers |= strand->dangers;
            return;
        }
    }
    if (taint->count < STRAND_LIMIT) {
        taint->strands[taint->count++] = *strand;
        return;
    }
    for (Strand *known = taint->strands; known < taint->strands + taint->count; known++) {
        Dangers has = strand_dangers(known);
        bool is_weaker = has != strand_dangers(strand) && (has & ~strand_dangers(strand)) == 0;
        if (known->origin->kind > strand->origin->kind ||
            (known->origin->kind == strand->origin->kind && is_weaker)) {
            *known = *strand;
            return;
        }
    }
}

static void add_strands(Taint *taint, const Taint *from, Dangers kept, bool changes)
{
    for (unsigned i = 0; from != NULL && i < from->count; i++) {
        Strand strand = from->strands[i];
        strand.dangers &= kept;
        strand.is_changed |= changes;
        add_strand(taint, &strand);
    }
}

static void add_all_strands(Taint *taint, const Taint *from, Dangers kept, bool changes)
{
    add_strands(taint, from, kept, changes);
    if (from != NULL && from->fields != NULL)
        add_strands(taint, from->fields->all, kept, changes);
    taint->has_markup |=
        from != NULL && (from->has_markup || (from->fields != NULL && from->fields->all != NULL &&
                                              from->fields->all->has_markup));
}

static bool grew_from(const Field *fields, const Field *start)
{
    for (unsigned i = 0; i < FIELDS_COMPARED && fields != NULL && fields != start; i++)
        fields = fields->earlier;
    return fields == start || start == NULL;
}

static const Field *join_fields(Arena *arena, const Field *one, const Field *other)
{
    if (grew_from(one, other))
        return one;
    if (grew_from(other, one))
        return other;
    return ARENA_NEW(arena, Field, NULL, NO_POSITION, other->all,
                     taint_join(arena, one->all, other->all), one);
}

const Taint *taint_join(Arena *arena, const Taint *one, const Taint *other)
{
    if (one == NULL || other == NULL || one == other)
        return one ?: other;
    Taint joined = *(one->parts != NULL ? one : other);
    add_strands(&joined, one->parts != NULL ? other : one, DANGERS_ALL, false);
    joined.fields = join_fields(arena, one->fields, other->fields);
    joined.lead = MAX(one->lead, other->lead);
    joined.is_structure = (one->is_structure || one->count == 0) &&
                          (other->is_structure || other->count == 0) &&
                          (one->is_structure || other->is_structure);
    joined.has_markup = one->has_markup || other->has_markup;
    joined.takes_no_text = one->takes_no_text && other->takes_no_text;
    return taint_new(arena, &joined);
}

static Lead lead_after(Lead left, Lead right)
{
    if (left == LEAD_EMPTY || right == LEAD_EMPTY)
        return left == LEAD_EMPTY ? right : left;
    return left == LEAD_HOST && right == LEAD_HOST ? LEAD_HOST : LEAD_FIXED;
}

const Taint *taint_concatenate(Arena *arena, const Taint *left, const Taint *right)
{
    Lead lead = left != NULL ? left->lead : LEAD_FIXED;
    Taint text = {.lead = lead_after(lead, right != NULL ? right->lead : LEAD_FIXED)};
    text.takes_no_text = lead == LEAD_EMPTY && right != NULL && right->takes_no_text;
    add_all_strands(&text, left, ~DANGER_OPERATORS, true);
    add_all_strands(&text, right, ~DANGER_OPERATORS & ~(lead == LEAD_FIXED ? DANGERS_OF_URL : 0),
                    true);
    return taint_new(arena, &text);
}

const Taint *taint_flatten(Arena *arena, const Taint *taint)
{
    if (taint == NULL || (taint->fields == NULL && !taint->is_structure))
        return taint;
    Taint flat = {0};
    add_all_strands(&flat, taint, DANGERS_ALL, false);
    return taint_new(arena, &flat);
}

const Taint *taint_derive(Arena *arena, const Taint *taint, Dangers kept)
{
    if (taint == NULL)
        return NULL;
    /* A URL that is parsed still has its query. */
    Taint text = {taint->count > 0 ? taint->parts : NULL, taint->object, .lead = taint->lead};
    add_all_strands(&text, taint, kept & ~DANGER_OPERATORS, true);
    return taint_new(arena, &text);
}

const Taint *taint_decode(Arena *arena, const Taint *taint)
{
    Taint document = {.is_structure = true};
    add_all_strands(&document, taint, DANGERS_ALL, false);
    for (unsigned i = 0; i < document.count; i++) {
        document.strands[i].dangers |= DANGERS_OF_DOCUMENT;
        document.strands[i].is_changed = false;
    }
    return taint_new(arena, &document);
}

const Taint *taint_pass(Arena *arena, const Taint *taint, unsigned line)
{
    if (taint == NULL || taint->count == 0)
        return taint;
    Taint passed = *taint;
    for (unsigned i = 0; i < passed.count; i++)
        passed.strands[i].way = way_add(arena, passed.strands[i].way, line);
    return taint_new(arena, &passed);
}

void taint_check(Arena *arena, const Taint *taint, Dangers dangers)
{
    taint = taint_flatten(arena, taint);
    for (unsigned i = 0; taint != NULL && i < taint->count; i++)
        taint->strands[i].origin->checked |= dangers;
}
