#include "checks/project/managers/manager.h"

#define CLONES STRINGS("cache/vcs")

static const PackageSource source = {
    .installed = STRINGS("vendor"),
    .hosts = STRINGS("proxy.golang.org", "sum.golang.org"),
    .ask_registry = STRINGS("go", "env", "GOPROXY"),
    .variables = STRINGS("GOPROXY"),
};

const PackageManager manager_go = {
    .programs = STRINGS("go"),
    .source = &source,
    .manifests = STRINGS("go.mod"),
    .other_files = STRINGS("go.sum", "go.work", "go.work.sum"),
    .installs = INSTALLS({"go.sum", "go mod download", true}),
    .caches = CACHES({"go/pkg/mod", "GOMODCACHE", .settings = CLONES},
                     {"go/pkg/mod", "GOPATH", "pkg/mod", .settings = CLONES},
                     {".cache/go-build", "GOCACHE", .holds_builds = true}),
};
