#!/bin/sh
# Writes the keys and certificates in this folder. They are for tests, and protect nothing.
set -e
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
touch "$work/index"
cat >"$work/config" <<END
[ca]
default_ca = ca
database = $work/index
new_certs_dir = $work
rand_serial = yes
default_md = sha256
policy = names
[names]
commonName = supplied
[authority]
basicConstraints = critical,CA:TRUE
[host]
basicConstraints = CA:FALSE
subjectAltName = DNS:localhost
END

# certify FILE KEY NAME OPTIONS. The dates are fixed, so that no clock finds a certificate not yet valid.
certify() {
  file=$1
  openssl req -new -key "$2" -subj "/CN=$3" -out "$work/request"
  shift 3
  openssl ca -batch -notext -config "$work/config" -in "$work/request" -out "$file" \
    -startdate 20000101000000Z -enddate 21260101000000Z "$@"
}

openssl genrsa -out rsa.key 2048
openssl rsa -in rsa.key -traditional -out rsa-traditional.key
openssl rsa -in rsa.key -traditional -aes256 -passout pass:open-sesame -out rsa-traditional-locked.key
openssl pkcs8 -topk8 -in rsa.key -passout pass:open-sesame -out rsa-locked.key
openssl ecparam -name prime256v1 -genkey -out ec.key
openssl ec -in ec.key -des3 -passout pass:open-sesame -out ec-traditional-locked.key
openssl pkcs8 -topk8 -nocrypt -in ec.key -out ec-pkcs8.key
openssl genpkey -algorithm ed25519 -out ed25519.key
for key in "$work/ca.key" stranger.key; do
  openssl genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-256 -out "$key"
done
certify ca.crt "$work/ca.key" Authority -extensions authority -selfsign -keyfile "$work/ca.key"
certify stranger.crt stranger.key Stranger -extensions authority -selfsign -keyfile stranger.key
for kind in rsa ec ed25519; do
  certify $kind.crt $kind.key $kind -extensions host -cert ca.crt -keyfile "$work/ca.key"
done
