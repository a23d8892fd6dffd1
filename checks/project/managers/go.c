#include "checks/project/managers/manager.h"

#define CLONES STRINGS("cache/vcs")

static const PackageSource source = {
    .installed = STRINGS("vendor"),
    /* The proxy sends a client to the last for large modules. */
    .hosts = STRINGS("proxy.golang.org", "sum.golang.org", "storage.googleapis.com"),
    .ask_registry = STRINGS("go", "env", "GOPROXY"),
    .variables = STRINGS("GOPROXY"),
    .code = STRINGS("a.go"),
    .failures = STRINGS("(?m)^(?:go: |verifying )([\\w./~-]+@v[\\w.+-]+)"),
};

const PackageManager manager_go = {
    .programs = STRINGS("go"),
    .source = &source,
    .manifests = STRINGS("go.mod"),
    .other_files = STRINGS("go.sum", "go.work", "go.work.sum"),
    .caches = CACHES({"go/pkg/mod", "GOMODCACHE", .settings = CLONES},
                     {"go/pkg/mod", "GOPATH", "pkg/mod", .settings = CLONES},
                     {".cache/go-build", "GOCACHE", .holds_builds = true}),
};
