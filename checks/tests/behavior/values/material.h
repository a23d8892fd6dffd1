/* What inputs are varied with. */
#pragma once

#include "checks/tests/behavior/values/pool.h"

typedef struct {
    GRand *random;
    Pool *pool;
    /* The constants of both sides of the diff. Those on changed lines are listed several times. */
    const json_t *numbers, *texts, *patterns;
    bool mixes_numbers; /* a fraction may stand where only integers were seen */
    /* The other parts of the input that is being varied: boundaries lie where two are equal. */
    json_t *own_numbers, *own_texts;
} Material;

/* From 0 to `count` - 1; 0 if there are none. */
static inline size_t material_pick(const Material *material, size_t count)
{
    return count > 1 ? (size_t)g_rand_int_range(material->random, 0, (gint32)count) : 0;
}

static inline bool material_chance(const Material *material, unsigned percent)
{
    return material_pick(material, 100) < percent;
}

/* NULL from an empty list. */
static inline json_t *material_pick_from(const Material *material, const json_t *list)
{
    return json_array_get(list, material_pick(material, json_array_size(list)));
}

static inline void material_use_constants(Material *material, const json_t *constants)
{
    material->numbers = json_object_get(constants, "numbers");
    material->texts = json_object_get(constants, "texts");
    material->patterns = json_object_get(constants, "patterns");
}

#define MATERIAL_PICK(material, table) ((table)[material_pick(material, G_N_ELEMENTS(table))])
