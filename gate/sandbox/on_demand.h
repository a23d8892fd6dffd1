/* A read-only folder that costs much to fill, and that most commands never look at. Whoever opens
 * one of its triggers is kept waiting, by a lease on that file, until the folder is filled. */
#pragma once

#include "gate/base/error.h"
#include "gate/base/list.h"

typedef struct OnDemand OnDemand;
typedef bool (*OnDemandFill)(void *data, GError **error);

/* Makes the `triggers`: empty files in `folder`, whose own folders exist. The kernel ends a wait
 * after 45 seconds, so a longer one takes several that are opened in turn. Where there are no
 * leases, the folder is filled at once. */
OnDemand *on_demand_new(const char *folder, Strings triggers, OnDemandFill fill, void *data,
                        GError **error);
void on_demand_free(OnDemand *self);

const char *on_demand_folder(const OnDemand *self);
/* Between these two, a thread of its own calls `fill` when a trigger is opened. */
void on_demand_start(OnDemand *self);
void on_demand_stop(OnDemand *self);

/* Why the folder could not be filled, or NULL. */
const GError *on_demand_error(const OnDemand *self);
