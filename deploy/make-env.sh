#!/bin/sh
# Writes .env in the current folder, with the lab's address and new secrets.
set -eu

if [ $# -ne 1 ] || ! printf '%s' "$1" | grep -Eqx '[A-Za-z0-9][A-Za-z0-9.-]*'; then
  echo "Give the lab's host name alone, as in: $0 lab.example.org" >&2
  exit 1
fi
if [ -e .env ]; then
  echo ".env exists already, and the database may have its password. Edit it instead." >&2
  exit 1
fi

umask 077
{
  echo "COMPOUNDLAB_URL=https://$1"
  for name in POSTGRES_PASSWORD REDIS_PASSWORD COMPOUNDLAB_S3_KEY_ID COMPOUNDLAB_S3_SECRET COMPOUNDLAB_ENCRYPTION_KEY; do
    echo "$name=$(od -An -v -N20 -tx1 /dev/urandom | tr -d ' \n')"
  done
} >.env
echo "Wrote .env. Next: docker compose up --detach --build --wait"
