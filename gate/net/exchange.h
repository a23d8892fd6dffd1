/* One request and its answer, with no redirect and no retry. */
#pragma once

#include "gate/net/http.h"

typedef enum {
    EXCHANGE_FINAL,       /* trying again would not help */
    EXCHANGE_UNREACHABLE, /* nothing was sent */
    EXCHANGE_TIMED_OUT,   /* the server may have acted */
    EXCHANGE_CUT_OFF,     /* likewise */
} ExchangeFailure;

/* `failure` says why, when it gives NULL. */
HttpResponse *exchange_perform(const HttpRequest *request, ExchangeFailure *failure,
                               GError **error);
