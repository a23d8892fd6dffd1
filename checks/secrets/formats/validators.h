/* The closer looks that rows of the table name. See SecretFormat.vet. */
#pragma once

#include "checks/secrets/formats/match.h"

/* checksums.c. Providers change their formats, so a mismatch lowers a match and never drops it. */
bool vet_crc_base62(Candidate *candidate);
bool vet_crc_base62_lenient(Candidate *candidate);
bool vet_crc_base36(Candidate *candidate);
bool vet_crc_hex(Candidate *candidate);
bool vet_crc_little_endian(Candidate *candidate);
bool vet_bech32(Candidate *candidate);

/* tokens.c */
bool vet_mixed(Candidate *candidate);
bool vet_named(Candidate *candidate);
bool vet_named_mixed(Candidate *candidate);
bool vet_named_secret(Candidate *candidate);
bool vet_aws_key_id(Candidate *candidate);
bool vet_aws_temporary_id(Candidate *candidate);
bool vet_aws_pair(Candidate *candidate);
bool vet_azure_signature(Candidate *candidate);
bool vet_deepseek(Candidate *candidate);
bool vet_discord_bot(Candidate *candidate);
bool vet_google_key(Candidate *candidate);
bool vet_jwt(Candidate *candidate);
bool vet_razorpay(Candidate *candidate);

/* keys.c */
bool vet_pem(Candidate *candidate);
bool vet_pem_encrypted(Candidate *candidate);
bool vet_pem_service_account(Candidate *candidate);
bool vet_openssh(Candidate *candidate);
bool vet_pgp(Candidate *candidate);
bool vet_putty(Candidate *candidate);
bool vet_jwk(Candidate *candidate);

/* passwords.c */
bool vet_database_url(Candidate *candidate);
bool vet_other_url(Candidate *candidate);
bool vet_go_address(Candidate *candidate);
bool vet_connection_string(Candidate *candidate);
bool vet_docker_login(Candidate *candidate);
bool vet_basic_login(Candidate *candidate);
bool vet_random(Candidate *candidate);
bool vet_npm_literal(Candidate *candidate);
bool vet_assignment(Candidate *candidate);

/* kubernetes.c */
size_t find_kubernetes_values(const Candidate *anchor, size_t floor, Matches *matches);
