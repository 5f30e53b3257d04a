"""The checks on a record. kafka.servers.test.ts has the real broker and the gate's own records."""

import json
import random
from base64 import urlsafe_b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from secondkey.kafka import Decisions, Proposer, UntrustedRecord, action_id

KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
PROPOSER = Proposer(KEY, deployment="acme", agent="support-agent")
DECISIONS = Decisions([PROPOSER.public_key], deployment="acme")
BODY = b'{"data":{"status":"approved"}}'


def headers(key=KEY, **changes):
    def encode(data):
        return urlsafe_b64encode(data).rstrip(b"=")

    header = {"alg": "EdDSA", "typ": "secondkey-statement", "kid": PROPOSER.public_key}
    statement = {"version": 1, "deployment": "acme", "writer": "approval", "type": "secondkey.action.v1"}
    statement |= {"bodyHash": sha256(BODY).hexdigest(), **changes}
    signed = b".".join(encode(json.dumps(part).encode()) for part in (header, statement))
    return [("secondkey-statement", signed + b"." + encode(key.sign(signed)))]


def test_the_documented_id():
    id = action_id(deployment="acme", tenant="default", agent="support-agent", key="run-1:call-1")
    assert id == PROPOSER.sign("t", {}, key="run-1:call-1").key == "act_f29caf25bc8c9c592adf22f28360eb25"


def test_a_genuine_record_is_read_and_an_unknown_type_skipped():
    assert DECISIONS.read(BODY, headers()).status == "approved"
    assert DECISIONS.read(BODY, headers(type="secondkey.later.v9")) is None


@pytest.mark.parametrize(
    ("value", "given", "reason"),
    [
        (BODY, None, "unsigned"),
        (BODY, [("secondkey-statement", None)], "unsigned"),
        (BODY, headers() * 2, "malformed"),
        (BODY, headers(version=2), "malformed"),
        (BODY, headers(Ed25519PrivateKey.from_private_bytes(b"1" * 32)), "wrong_signer"),
        (BODY, headers(writer="policy"), "wrong_signer"),
        (BODY, headers(deployment="staging"), "wrong_deployment"),
        (BODY + b" ", headers(), "body_changed"),
        (None, headers(), "body_changed"),
    ],
)
def test_an_untrusted_record(value, given, reason):
    with pytest.raises(UntrustedRecord, match=reason):
        DECISIONS.read(value, given)


def test_any_changed_byte_of_a_statement_is_noticed():
    ((name, jws),) = headers()
    chance = random.Random(1)
    for at in range(len(jws)):
        other = chance.choice([byte for byte in b"AQgw_-.z9\xff" if byte != jws[at]])
        with pytest.raises(UntrustedRecord):
            DECISIONS.read(BODY, [(name, jws[:at] + bytes([other]) + jws[at + 1 :])])
