"""Proposes a refund over Kafka, and prints each step of it until it ends.

Usage: python kafka_refund.py AGENT_KEY.pem TRUSTED.json ORDER AMOUNT
"""

import json
import os
import sys
from pathlib import Path

from confluent_kafka import Consumer, KafkaException, Producer

from secondkey import call_key
from secondkey.kafka import Decisions, Proposer, Refusal, UntrustedRecord

key_file, trusted_file, order, amount = sys.argv[1:]
deployment = os.environ["SECONDKEY_DEPLOYMENT"]
prefix = os.environ.get("SECONDKEY_TOPIC_PREFIX", "secondkey")
cluster = {"bootstrap.servers": os.environ["SECONDKEY_KAFKA_BROKERS"]}

proposer = Proposer(Path(key_file).read_bytes(), deployment=deployment, agent="refund-agent")
decisions = Decisions(json.loads(Path(trusted_file).read_bytes())["approval"], deployment=deployment)


def delivered(error, _message):
    if error:
        raise KafkaException(error)


args = {"orderId": order, "amount": float(amount)}
record = proposer.sign("issue_refund", args, key=call_key("refund", order))
producer = Producer({**cluster, "compression.type": "zstd", "partitioner": "murmur2_random", "acks": "all"})
producer.produce(
    f"{prefix}.proposals", record.value, record.key, headers=record.headers, on_delivery=delivered
)
producer.flush()

# An edit's new action can arrive before the edit, from another partition, so the latest of each is kept.
latest, awaited, shown = {}, record.key, None
reading = {
    "group.id": f"refund-agent-{record.key}",
    "auto.offset.reset": "earliest",
    "enable.auto.commit": False,
    "isolation.level": "read_committed",
}
with Consumer({**cluster, **reading}) as consumer:
    consumer.subscribe([f"{prefix}.decisions"])
    while not (shown and shown.settled):
        if (message := consumer.poll(1)) is None:
            continue
        if message.error():
            raise KafkaException(message.error())
        try:
            news = decisions.read(message.value(), message.headers())
        except UntrustedRecord as error:
            print(f"Set a record aside: {error.reason}", file=sys.stderr)
            continue

        if isinstance(news, Refusal):
            if news.id == record.key and news.attempted == "proposal":
                sys.exit(f"{news.code}: {news.message}")
        elif news and (news.id not in latest or news.revision > latest[news.id].revision):
            latest[news.id] = news
        while (action := latest.get(awaited)) and action.superseded_by:
            awaited = action.superseded_by
        if action and action is not shown:
            print(f"{action.status}: {action.message}", flush=True)
            shown = action
