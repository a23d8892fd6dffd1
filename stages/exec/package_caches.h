#pragma once

#include "gate/sandbox/plan/volume.h"

/* What every command has: temporary folders, a home and the caller's package caches. */
Volumes *volumes_new_standard(void);
/* The caches that only an install reads. */
void volumes_add_downloads(Volumes *volumes);
