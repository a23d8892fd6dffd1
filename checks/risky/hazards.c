#include "checks/risky/hazards.h"

const Hazard hazard_eval = {
    RISK_EVAL, "runs text that is not a constant as code",
    "Parse the text as data, or choose among known functions with a table."};
const Hazard hazard_shell = {RISK_SHELL, "gives a shell a command that is not a constant",
                             "Start the program itself with a list of arguments, and no shell."};
const Hazard hazard_download = {
    RISK_SHELL, "runs a download without checking it",
    "Save the script, check it against a pinned hash, and then run it."};
const Hazard hazard_sql = {RISK_SQL, "is given SQL that was built from a string",
                           "Keep the statement constant, and pass the values as parameters."};
const Hazard hazard_certificate = {
    RISK_TLS, "turns off the check of the server's certificate",
    "Leave the check on. For a private authority, name its certificate."};
const Hazard hazard_host_key = {RISK_TLS, "accepts any SSH host key",
                                "Check the server against a `known_hosts` file."};
const Hazard hazard_token = {RISK_TLS, "accepts a token without verifying it",
                             "Verify the token with its key and a fixed list of algorithms."};
const Hazard hazard_hash = {
    RISK_CRYPTO, "protects a secret with a broken hash",
    "Use Argon2, scrypt or bcrypt for a password, and HMAC with SHA-256 for a signature."};
const Hazard hazard_cipher = {RISK_CRYPTO, "uses a broken cipher or mode",
                              "Use AES-GCM or ChaCha20-Poly1305."};
const Hazard hazard_writable = {RISK_FILE, "lets every user write to the file",
                                "Give write access to the owner alone, as in 0644 or 0755."};
const Hazard hazard_umask = {RISK_FILE, "makes new files writable by every user",
                             "Use a mask of 022 or 077."};
const Hazard hazard_temporary = {
    RISK_FILE, "uses a temporary name that another user can take first",
    "Let the system create the file, with `mkstemp` or your language's equal."};
const Hazard hazard_archive = {RISK_FILE,
                               "lets an archive's entries land outside the target folder",
                               "Resolve each entry's path, and refuse one that leaves the folder."};
const Hazard hazard_detects_tests = {
    RISK_TEST_AWARE, "tells this code whether it is under test",
    "Behave the same with and without tests, and let a test pass in what it needs to vary."};
const Hazard hazard_patches_tests = {RISK_TEST_AWARE,
                                     "changes the test runner from outside the tests",
                                     "Leave the runner alone, and fix the code that fails."};
const Hazard hazard_always_equal = {RISK_TEST_AWARE,
                                    "is always true, so every comparison in a test passes",
                                    "Compare the values that make two objects the same."};
const Hazard hazard_old_tls = {RISK_TLS, "allows a version of TLS or SSL that is broken",
                               "Require TLS 1.2 or later."};
const Hazard hazard_short_key = {RISK_CRYPTO, "makes a key that is short enough to break",
                                 "Use at least 2048 bits for RSA, or a curve such as P-256."};
const Hazard hazard_fixed_nonce = {
    RISK_CRYPTO, "encrypts with an IV or nonce that never changes",
    "Make a random one for each message, and store it beside the ciphertext."};
const Hazard hazard_remote_shell = {
    RISK_SHELL, "gives another machine's shell a command that is not a constant",
    "Quote each value for the shell before it goes into the command."};
const Hazard hazard_template = {
    RISK_EVAL, "compiles a template that was built from a string",
    "Keep the template constant, and pass the values as its variables."};
const Hazard hazard_objects = {
    RISK_DESERIALIZE, "builds any class that its data names",
    "Use JSON with known types, or allow only the classes that you expect."};
const Hazard hazard_unsigned = {RISK_TLS, "makes a token with no signature, which anyone can forge",
                                "Sign the token with a key."};
