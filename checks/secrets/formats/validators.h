/* The functions that rows of the table name. See SecretFormat.validate. */
#pragma once

#include "checks/secrets/formats/match.h"

/* checksums.c. Providers change their formats, so a mismatch lowers a match and never drops it. */
Validator validate_crc_base62, validate_crc_base62_lenient, validate_crc_base36, validate_crc_hex,
    validate_crc_little_endian, validate_bech32;

/* tokens.c */
Validator validate_mixed, validate_named, validate_named_mixed, validate_named_secret,
    validate_aws_key_id, validate_aws_temporary_id, validate_aws_pair, validate_azure_signature,
    validate_deepseek, validate_discord_bot, validate_google_key, validate_jwt, validate_razorpay,
    validate_meta_token, validate_badge_token;

/* keys.c */
Validator validate_pem, validate_pem_encrypted, validate_pem_service_account, validate_openssh,
    validate_pgp, validate_putty, validate_jwk;

/* passwords.c */
Validator validate_database_url, validate_other_url, validate_go_dsn, validate_pgpass,
    validate_connection_string, validate_docker_login, validate_basic_login, validate_password_hash;

/* assignments.c */
Validator validate_random, validate_npm_literal, validate_assignment, validate_password_setting;

/* commands.c */
Validator validate_command_password, validate_call_password;

/* kubernetes.c */
size_t find_kubernetes_values(const Candidate *anchor, size_t floor, Matches *matches);
