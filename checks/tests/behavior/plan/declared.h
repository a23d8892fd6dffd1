/* Samples of declared types. Each function gives a list, which the caller owns, and which is empty
 * if the type is unknown. */
#pragma once

#include "checks/tests/behavior/plan/modules.h"

/* Of one type; and of one call or record, each with another sample of its parts. */
enum { DECLARED_SAMPLES = 16, DECLARED_TURNS = 4 };

/* Where a type is written, and how far its parts have been followed. */
typedef struct {
    Modules *modules;
    Module *module;
    unsigned depth;
    unsigned *work;
} TypeScope;

/* `type` is an annotation, or NULL. */
json_t *declared_samples(TypeScope scope, const char *type);

/* The same for a type that the module declares or imports. */
json_t *declared_by_name(TypeScope scope, const char *name);
/* The same for records, with this `tag`, of some `fields`. */
json_t *declared_records(const json_t *fields, const char *tag);

/* Adds those of `more` that `samples` lacks. */
void declared_merge(json_t *samples, const json_t *more);

/* Whether values outside its samples' kinds are ruled out, as they are not by `Any`. */
bool declared_is_strict(TypeScope scope, const char *type);
/* Takes `value`, which may be NULL. Of a type that is not known, it is only one of the choices. */
void declared_add_default(TypeScope scope, json_t *samples, Value *value, const char *type);

/* A parameter is an `argument` whose items are its samples, and which may have a `default`. */
json_t *declared_parameters(TypeScope scope, const Callable *callable);
/* Fields such as `name?: type = value`, as parameters. */
json_t *declared_fields(TypeScope scope, Strings texts, bool are_optional);
/* Those of a class's constructor, be that written or made from its fields. */
json_t *declared_class_parameters(TypeScope scope, const Item *class);

/* A copy of `call` with sample number `turn` of each parameter, or in turn 0 of only the required
 * ones. NULL if one of those has none. */
Value *declared_call(const Value *call, const json_t *parameters, size_t turn);
