/* A sandbox's only ways out. Init binds the listeners inside and hands them over; threads of the
 * supervisor serve them. */
#pragma once

#include "gate/base/error.h"
#include "gate/core/sandbox_events.h"

enum { GATEWAY_CONNECTION_LIMIT = 256 };

typedef struct Gateway Gateway;

Gateway *gateway_open(Strings network, GError **error);
/* Ends every connection. */
void gateway_close(Gateway *gateway);

/* Takes the listener. PROXY_PORT is the proxy; any other leads to that loopback port of the host.
 */
void gateway_serve(Gateway *gateway, int listener, unsigned port);

bool gateway_lists(const Gateway *gateway, const char *host);
/* Adds what the proxy was asked for. */
void gateway_report(Gateway *gateway, SandboxEvents *events);
/* Each "host:port" that was allowed and never answered. The caller frees it. */
GStrv gateway_list_unreachable(Gateway *gateway);
