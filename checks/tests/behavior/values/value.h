/* Inputs and results, in the one form that every driver reads and writes. Values are JSON and
 * never change, so they share their parts.
 *
 * Null, truth values, numbers and text are themselves. Anything else is {"t": tag, "v": items}:
 * - list, tuple, set, frozenset; and stream, an iterator that gives its items only once.
 * - map and record, of `pair`: a key and a value.
 * - bytes: one text, whose letters are the bytes. U+0100 stands for 0.
 * - date: year, month and day, and perhaps hour, minute, second and microsecond. With a time zone
 *   it has an `offset` in minutes.
 * - choice: one value of a type that lists its values. It is swapped, and never edited.
 * - big and special: the `name` is an integer past 64 bits; or NaN, an infinity or `undefined`.
 * - name: what a `module`, or the file at `path`, has by this `name`.
 * - call: of such a name, or of a member; see CallKind. Its items are `argument`, each with one
 *   value, and `at`, `name`, `by_name`, `spreads` and `is_optional`.
 * - steps: a call, and then calls of the members of its result. An input is one of these.
 * - file, folder and database: made afresh by the driver, to reproduce a risk, and `shown_as`.
 *
 * A record or a tuple of a union, and a call that `is_overloaded`, have a `variant`, and take no
 * parts of another.
 *
 * Only results have these:
 * - iterator: what it yields.
 * - instance: of `pair`, its public fields, "(items)", "(pairs)" and "(text)". Unless it is a
 *   collection or of a private class, it has `classes`: its own, and those above that.
 * - opaque: something that cannot be looked into.
 * - cut: what is past a limit. With a `name` it stands for all that was there, or for the error
 *   that a property raised.
 *
 * A value may come from hostile code, so any member or item can be missing. */
#pragma once

#include "gate/base/formats/json_loop.h"

/* What stands for a memory address in the text of an instance. */
#define ADDRESS "0x…"

typedef json_t Value;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Value, json_decref)

typedef enum { CALL_FUNCTION, CALL_CONSTRUCTOR, CALL_METHOD, CALL_GETTER } CallKind;
/* The `kind` of a call. */
extern const char *const call_kind_names[];
CallKind value_call_kind(const Value *call);

/* "null", "truth", "integer", "real" or "text" for a value that is itself. */
const char *value_tag(const Value *value);

static inline bool value_is(const Value *value, const char *tag)
{
    return strcmp(value_tag(value), tag) == 0;
}

static inline json_t *value_items(const Value *value)
{
    return json_object_get(value, "v");
}

static inline size_t value_size(const Value *value)
{
    return json_array_size(value_items(value));
}

static inline Value *value_at(const Value *value, size_t index)
{
    return json_array_get(value_items(value), index);
}

static inline Value *value_last(const Value *value)
{
    return value_at(value, value_size(value) - 1);
}

static inline const char *value_name(const Value *value)
{
    return json_get_text(value, "name") ?: "";
}

/* Whether its items are pairs or arguments, of which no two may have one key. */
bool value_is_keyed(const Value *value);
/* The index of the item that has the key of `item`, or the value's size. */
size_t value_find_key(const Value *value, const Value *item);

/* The caller owns what these return. They take the items that they are given. */
Value *value_new(const char *tag);
Value *value_new_named(const char *tag, const char *name);
Value *value_holding(const char *tag, Value *item);
Value *value_pair(Value *key, Value *item);
/* A call, with one positional argument, of what a module has. */
Value *value_call(const char *module, const char *name, Value *argument);
/* A copy with the items from `start` to `end` replaced by `item`, which may be NULL. */
Value *value_splice(const Value *value, size_t start, size_t end, Value *item);
/* A copy of a keyed value with `item` in the place of its key. */
Value *value_put(const Value *value, Value *item);

static inline Value *value_replace(const Value *value, size_t index, Value *item)
{
    return value_splice(value, index, index + 1, item);
}

static inline Value *value_copy_with(const Value *value, Value *item)
{
    return value_splice(value, 0, value_size(value), item);
}

/* Only for a value that is still being made. */
static inline void value_append(Value *value, Value *item)
{
    json_array_append_new(value_items(value), item);
}

/* Equal for equal values. The caller frees it. */
char *value_key(const Value *value);
/* The same as a number above 0, which different values seldom share. */
json_int_t value_digest(const Value *value);
/* Whether it is `steps` that a driver can take, of a size and a depth that are worth varying. All
 * else here is safe for any value, but only such a one is bounded. */
bool value_is_input(const Value *value);
/* Whether its tag is one that only results have. */
bool value_is_only_result(const Value *value);
/* How hard it is to read. Shrinking lowers it. */
size_t value_cost(const Value *value);
/* The greatest magnitude of a number in it. */
double value_magnitude(const Value *value);
