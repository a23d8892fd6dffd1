#include "gate/sandbox/inside/watch/routine.h"

#include "gate/base/glob.h"
#include "gate/base/path.h"

bool routine_lookup(const char *name)
{
    FOR_EACH_STRING(pattern, STRINGS("*.in-addr.arpa", "*.ip6.arpa", "localhost", "*.localhost",
                                     "localhost.localdomain", "sandbox", "sandbox.local")) {
        if (glob_match_name(pattern, name))
            return true;
    }
    return false;
}

/* Caches and locks that interpreters and version managers try to keep beside themselves. */
bool routine_write(const char *path)
{
    return glob_match_paths(STRINGS("__pycache__", "*.pyc", "*.nbi", "*.nbc", ".cache",
                                    "fontconfig", ".uuid", "hsperfdata_*", "shims", ".rustup",
                                    "*.lock", "/proc/thread-self", "/proc/[0-9]*"),
                            path + 1);
}

bool routine_write_in_home(const char *path)
{
    return !glob_match_paths(STRINGS("/.{bashrc,bash_profile,profile,zshrc,zshenv,zprofile}",
                                     "/.ssh/{authorized_keys,config,rc}", "/.config/autostart/*",
                                     "/.config/systemd/*"),
                             path);
}

bool program_gains_privileges(const char *path)
{
    return strings_contain(STRINGS("sudo", "su", "doas", "pkexec"), path_name(path));
}

/* Whoever can talk to a container engine is root on its host. */
bool socket_gains_privileges(const char *path)
{
    return strings_contain(STRINGS("docker.sock", "containerd.sock", "podman.sock", "crio.sock"),
                           path_name(path));
}
