"""enter_level.py LEVEL FOLDER COMMAND...

Runs a command as it would run on a machine where LEVEL is the best that gate can get. It changes
only a mount namespace of its own, with the files that it finds in FOLDER.
"""

import ctypes
import errno
import os
import sys

CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
ALLOW, ERRNO, NO_NEW_PRIVILEGES, MASKED_EQUAL = 0x7FFF0000, 0x50000, 3, 7
NOBODY = 65534

libc = ctypes.CDLL(None, use_errno=True)


class Condition(ctypes.Structure):
    _fields_ = [
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    ]


def mount(source, target, kind=b"", flags=MS_BIND):
    assert libc.mount(source.encode(), target.encode(), kind, flags, None) == 0, target


def refuse_unshare(flag):
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
    seccomp.seccomp_attr_set(rules, NO_NEW_PRIVILEGES, 0)
    call = seccomp.seccomp_syscall_resolve_name(b"unshare")
    condition = ctypes.byref(Condition(0, MASKED_EQUAL, flag, flag))
    assert seccomp.seccomp_rule_add_array(rules, ERRNO | errno.EPERM, call, 1, condition) == 0
    assert seccomp.seccomp_load(rules) == 0


def main(level, folder, *command):
    assert libc.unshare(CLONE_NEWNS) == 0
    mount("none", "/", flags=MS_REC | MS_PRIVATE)
    mount(f"{folder}/hosts", "/etc/hosts")
    mount(f"{folder}/sudoers", "/etc/sudoers")
    for name, target in (("usr-bin", "/usr/bin"), ("var-lib", "/var/lib")):
        if os.path.isdir(f"{folder}/{name}"):
            layers = f"lowerdir={folder}/{name}:{target}".encode()
            assert libc.mount(b"overlay", target.encode(), b"overlay", 0, layers) == 0
    mount("tmpfs", "/run", b"tmpfs", 0)
    if level != "root" and level != "userns":
        refuse_unshare(CLONE_NEWUSER if level == "sudo" else CLONE_NEWNS)
    if not level.endswith("root"):
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    os.execvp(command[0], command)


main(*sys.argv[1:])
