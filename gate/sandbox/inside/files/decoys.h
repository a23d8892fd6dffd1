/* Files whose opening is reported: empty credentials, and those that the plan watches. */
#pragma once

#include "gate/sandbox/inside/state/inside.h"

typedef struct {
    int events;          /* to poll, or -1 */
    GPtrArray *created;  /* private to decoys.c */
    GHashTable *watched; /* likewise */
} Decoys;

#define DECOYS_INIT ((Decoys){-1, NULL})

void decoys_create(Decoys *decoys, const Inside *inside);
/* Reports what has been opened so far. False once there was nothing left to report. */
bool decoys_check(const Decoys *decoys, Inside *inside);
/* Takes the decoys away, so that they are not copied out. */
void decoys_remove(const Decoys *decoys);
