"""Signs records for `proposals` and checks those of `decisions`, for any Kafka client.

Needs `secondkey[kafka]`.
"""

import json
import re
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, Literal
from urllib.parse import quote

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from ._models import Action, Context, Json, Model, SecondkeyError, call_json, encode

__all__ = ["Decisions", "Proposer", "Record", "Refusal", "UntrustedRecord", "action_id"]

_STATEMENT = "secondkey-statement"
_CONTENT_TYPE = b"application/cloudevents+json; charset=UTF-8"
_BODY_BYTES_MAX = 2 * 1024 * 1024
# The last character of a signature has four spare bits, which must be zero: one spelling only.
_COMPACT = re.compile(rb"(([\w-]{1,256})\.([\w-]+))\.([\w-]{85}[AQgw])")


def action_id(*, deployment: str, tenant: str, agent: str, key: str) -> str:
    parts = "\n".join(["secondkey.action.v1", deployment, tenant, agent, key])
    return f"act_{sha256(parts.encode()).hexdigest()[:32]}"


@dataclass(frozen=True)
class Record:
    """`key` is the id of the action. Publishing a record again is safe."""

    key: str
    value: bytes
    headers: list[tuple[str, bytes]]


@dataclass(frozen=True, kw_only=True)
class Refusal(Model):
    """A proposal or vote that the gate turned away. `id` is the action's."""

    id: str
    principal: str
    attempted: Literal["proposal", "vote"]
    code: str
    message: str


class UntrustedRecord(Exception):
    """Set the record aside and read the next one."""

    def __init__(
        self, reason: Literal["unsigned", "malformed", "wrong_signer", "wrong_deployment", "body_changed"]
    ) -> None:
        super().__init__(reason)
        self.reason = reason


class Proposer:
    """Signs one agent's proposals. `public_key` must be among the `keys` of its principal."""

    def __init__(
        self,
        private_key: Ed25519PrivateKey | str | bytes,
        *,
        deployment: str,
        agent: str,
        tenant: str = "default",
    ) -> None:
        key: object = private_key.encode() if isinstance(private_key, str) else private_key
        if isinstance(key, bytes):
            key = load_pem_private_key(key, password=None)
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError("Expected an Ed25519 private key, or its PEM.")
        self._key = key
        self._names = {"deployment": deployment, "tenant": tenant, "agent": agent}
        self.public_key = _to_base64(key.public_key().public_bytes_raw())

    def sign(self, tool: str, args: Mapping[str, Any], *, key: str, context: Context | None = None) -> Record:
        if not re.fullmatch(r"[ -~]{1,255}", key):
            raise SecondkeyError(
                "invalid_request", "A key is 1 to 255 printable ASCII characters. Use call_key()."
            )
        deployment, tenant, agent = self._names.values()
        event = {
            "type": "secondkey.proposal.v1",
            "id": secrets.token_hex(16),
            "subject": action_id(**self._names, key=key),
            "time": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        }
        body = encode(
            {
                "specversion": "1.0",
                "source": f"/secondkey/{quote(deployment, safe='')}/agent",
                **event,
                "salt": secrets.token_hex(16),
                "data": {**call_json(tool, args, context), "idempotencyKey": key},
            }
        )
        if len(body) > _BODY_BYTES_MAX:
            raise SecondkeyError("too_large", "A proposal can be 2 MiB at most.")
        statement = {
            "version": 1,
            "deployment": deployment,
            "writer": "agent",
            **event,
            "tenant": tenant,
            "bodyHash": sha256(body).hexdigest(),
            "claims": {"agent": agent},
        }
        signed = ".".join(_to_base64(encode(part)) for part in (_header(self.public_key), statement))
        jws = f"{signed}.{_to_base64(self._key.sign(signed.encode()))}"
        return Record(event["subject"], body, [("content-type", _CONTENT_TYPE), (_STATEMENT, jws.encode())])


class Decisions:
    """Checks records against the `approval` keys of the deployment's `trusted.json`."""

    def __init__(self, keys: Iterable[str], *, deployment: str) -> None:
        self._keys = {key: Ed25519PublicKey.from_public_bytes(_from_base64(key.encode())) for key in keys}
        self._deployment = deployment
        if not self._keys:
            raise ValueError("Pass the approval keys from trusted.json.")

    def read(self, value: bytes | None, headers: Iterable[tuple[str, Any]] | None) -> Action | Refusal | None:
        """Gives None for a record of another type. Records can repeat: keep the highest `revision`."""
        statement = self._verify([text for name, text in headers or () if name == _STATEMENT])
        if value is None or sha256(value).hexdigest() != statement.get("bodyHash"):
            raise UntrustedRecord("body_changed")
        match statement.get("type"), _parse(value).get("data"):
            case "secondkey.action.v1", dict(data):
                return Action.from_json(data)
            case "secondkey.refusal.v1", dict(data):
                return Refusal.from_json({**data, "id": statement["subject"]})
        return None

    def _verify(self, found: list[Any]) -> Json:
        if not any(found):
            raise UntrustedRecord("unsigned")
        jws = found[0].encode() if isinstance(found[0], str) else found[0]
        if len(found) > 1 or not (parts := _COMPACT.fullmatch(jws)):
            raise UntrustedRecord("malformed")
        try:
            header, payload, signature = map(_from_base64, parts.groups()[1:])
        except ValueError as error:
            raise UntrustedRecord("malformed") from error
        named = _parse(header)
        key = next((key for kid, key in self._keys.items() if named == _header(kid)), None)
        if key is None:
            raise UntrustedRecord("wrong_signer")
        try:
            key.verify(signature, parts[1])
        except InvalidSignature as error:
            raise UntrustedRecord("wrong_signer") from error
        statement = _parse(payload)
        if statement.get("version") != 1:
            raise UntrustedRecord("malformed")
        if statement.get("writer") != "approval":
            raise UntrustedRecord("wrong_signer")
        if statement.get("deployment") != self._deployment:
            raise UntrustedRecord("wrong_deployment")
        return statement


def _header(public_key: str) -> Json:
    return {"alg": "EdDSA", "typ": _STATEMENT, "kid": public_key}


def _parse(text: bytes) -> Json:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise UntrustedRecord("malformed") from error
    if not isinstance(value, dict):
        raise UntrustedRecord("malformed")
    return value


def _to_base64(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _from_base64(text: bytes) -> bytes:
    return urlsafe_b64decode(text + b"=" * (-len(text) % 4))
