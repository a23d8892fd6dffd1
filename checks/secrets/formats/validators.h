/* The functions that rows of the table name. See SecretFormat.validate. */
#pragma once

#include "checks/secrets/formats/match.h"

/* checksums.c. Providers change their formats, so a mismatch lowers a match and never drops it. */
bool validate_crc_base62(Candidate *candidate);
bool validate_crc_base62_lenient(Candidate *candidate);
bool validate_crc_base36(Candidate *candidate);
bool validate_crc_hex(Candidate *candidate);
bool validate_crc_little_endian(Candidate *candidate);
bool validate_bech32(Candidate *candidate);

/* tokens.c */
bool validate_mixed(Candidate *candidate);
bool validate_named(Candidate *candidate);
bool validate_named_mixed(Candidate *candidate);
bool validate_named_secret(Candidate *candidate);
bool validate_aws_key_id(Candidate *candidate);
bool validate_aws_temporary_id(Candidate *candidate);
bool validate_aws_pair(Candidate *candidate);
bool validate_azure_signature(Candidate *candidate);
bool validate_deepseek(Candidate *candidate);
bool validate_discord_bot(Candidate *candidate);
bool validate_google_key(Candidate *candidate);
bool validate_jwt(Candidate *candidate);
bool validate_razorpay(Candidate *candidate);

/* keys.c */
bool validate_pem(Candidate *candidate);
bool validate_pem_encrypted(Candidate *candidate);
bool validate_pem_service_account(Candidate *candidate);
bool validate_openssh(Candidate *candidate);
bool validate_pgp(Candidate *candidate);
bool validate_putty(Candidate *candidate);
bool validate_jwk(Candidate *candidate);

/* passwords.c */
bool validate_database_url(Candidate *candidate);
bool validate_other_url(Candidate *candidate);
bool validate_go_dsn(Candidate *candidate);
bool validate_connection_string(Candidate *candidate);
bool validate_docker_login(Candidate *candidate);
bool validate_basic_login(Candidate *candidate);
bool validate_random(Candidate *candidate);
bool validate_npm_literal(Candidate *candidate);
bool validate_assignment(Candidate *candidate);

/* kubernetes.c */
size_t find_kubernetes_values(const Candidate *anchor, size_t floor, Matches *matches);
