#include "checks/risky/flow/members.h"

enum { FIELDS_SEARCHED = 64, MEMBER_DEPTH_LIMIT = 6, LABEL_LIMIT = 80 };

/* Of text and of uploads, these are numbers or the server's own choice. */
#define HARMLESS_MEMBERS "length Length Count size Size tmp_name tempfile content_length"

/* Of a parsed path, these have no folder in them. */
#define PIECES_OF_PATH "name stem suffix base ext"

/* Of a parsed URL, these leave the host as it is. */
#define AFTER_HOST "searchParams RawQuery pathname Fragment"

bool words_contain(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)) != NULL; at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

static char *label_of(const Origin *whole, const Key *key)
{
    g_autofree char *spelled =
        g_strndup(key->spelling.bytes ?: "", MIN(key->spelling.size, LABEL_LIMIT));
    if (g_str_has_prefix(spelled, whole->label) && key->spelling.size <= LABEL_LIMIT &&
        strchr(spelled, '\n') == NULL)
        return g_steal_pointer(&spelled);
    g_autofree char *chain =
        g_strconcat(whole->label, *whole->label != '\0' ? "." : "", key->name, NULL);
    return text_clip(chain, LABEL_LIMIT);
}

Origin *origin_member(Arena *arena, Origin *whole, const Key *key)
{
    if (key->name == NULL || whole->depth == MEMBER_DEPTH_LIMIT)
        return whole;
    if (whole->members == NULL) {
        whole->members = string_map_new(NULL);
        g_ptr_array_add(arena->maps, whole->members);
    }
    Origin *member = g_tree_lookup(whole->members, key->name);
    if (member == NULL) {
        const char *label =
            whole->kind == FROM_REQUEST ? arena_take(arena, label_of(whole, key)) : NULL;
        member = ARENA_NEW(arena, Origin, whole->kind, label, key->name, whole, whole->depth + 1,
                           whole->function, whole->position);
        string_map_put(whole->members, key->name, member);
    }
    return member;
}

static bool is_asked_for(const Field *field, const char *name, int position)
{
    return name != NULL ? text_equal(field->key, name)
                        : position != NO_POSITION && field->position == position;
}

const Field *taint_field(const Taint *whole, const char *name, int position)
{
    const Field *field = whole != NULL ? whole->fields : NULL;
    for (unsigned i = 0; field != NULL && i < FIELDS_SEARCHED; i++, field = field->earlier) {
        if (is_asked_for(field, name, position))
            return field;
    }
    return NULL;
}

/* Adds what the fields may hold under the key. True if one of them is that member for certain. */
static bool search_fields(Arena *arena, const Field *field, const Key *key, const Taint **found)
{
    bool is_known = key->name != NULL || key->position != NO_POSITION;
    for (unsigned i = 0; field != NULL && is_known && i < FIELDS_SEARCHED; i++) {
        bool is_it = is_asked_for(field, key->name, key->position);
        if (is_it || (field->key == NULL && field->position == NO_POSITION))
            *found = taint_join(arena, *found, field->taint);
        if (is_it)
            return true;
        field = field->earlier;
    }
    *found = taint_join(arena, *found, field != NULL ? field->all : NULL);
    return false;
}

const Taint *taint_member(Arena *arena, const Taint *whole, const Key *key)
{
    const Taint *stored = NULL;
    if (whole == NULL || search_fields(arena, whole->fields, key, &stored))
        return stored;
    for (const Part *part = whole->parts; key->name != NULL && part != NULL && part->names != NULL;
         part++) {
        if (words_contain(part->names, key->name) || text_equal(part->names, "*"))
            return taint_of_origin(arena, origin_member(arena, whole->object, key), part,
                                   key->line);
    }
    if (key->name != NULL && !whole->is_structure && words_contain(HARMLESS_MEMBERS, key->name))
        return stored;
    Taint member = {.count = whole->count};
    for (unsigned i = 0; i < whole->count; i++) {
        member.strands[i] = whole->strands[i];
        if (!whole->strands[i].is_changed)
            member.strands[i].origin = origin_member(arena, whole->strands[i].origin, key);
        else if (key->name != NULL && words_contain(PIECES_OF_PATH, key->name))
            member.strands[i].dangers &= ~DANGERS_OF_PLACE;
    }
    return taint_join(arena, stored, taint_new(arena, &member));
}

const Taint *taint_with_member(Arena *arena, const Taint *whole, const char *name, int position,
                               const Taint *member)
{
    Taint grown = whole != NULL ? *whole : (Taint){.is_structure = true};
    const Taint *flat = taint_flatten(arena, member);
    /* MongoDB compares what is under these, and reads no operator in it. */
    if (name != NULL && name[0] == '$' &&
        words_contain("$eq $ne $in $nin $gt $gte $lt $lte $regex $search", name))
        flat = taint_derive(arena, flat, DANGERS_ALL);
    if (name != NULL && words_contain(AFTER_HOST, name))
        flat = taint_derive(arena, flat, ~DANGERS_OF_URL);
    const Taint *all = taint_join(arena, grown.fields != NULL ? grown.fields->all : NULL, flat);
    grown.fields = ARENA_NEW(arena, Field, name, position, member, all, grown.fields);
    return taint_new(arena, &grown);
}

const Taint *taint_of_values(Arena *arena, const Taint *values, int first)
{
    const Field *leader = taint_field(values, NULL, first);
    if (leader == NULL)
        return values;
    const Taint *text = taint_concatenate(arena, leader->taint, NULL);
    for (const Field *field = values->fields; field != NULL && field != leader;
         field = field->earlier)
        text = taint_concatenate(arena, text, field->taint);
    return text;
}
