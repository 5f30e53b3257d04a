export type Settings = Record<string, string | undefined>;

interface Fault {
  setting: string;
  why: string;
  mend: string;
  /** Whether it does harm even while every broker and service is up. */
  isFatal?: boolean;
}

/** Less than this, and a service that is down over a night misses records. */
const retentionMsMin = 24 * 3_600_000;
/** How long a set-aside record is known as a repeat, and a retired key's records are believed. */
const retentionMsMax = 30 * retentionMsMin;

/** The settings of a topic that would jam or lose records. One that the broker does not show is passed. */
export function faultsIn(settings: Settings, replicas: number, recordBytesMax: number): Fault[] {
  const number = (setting: string) => Number(settings[setting]);
  const inSync = Math.min(replicas, 2);
  const rules: (Fault & { holds: boolean })[] = [
    {
      setting: 'max.message.bytes',
      holds: number('max.message.bytes') < recordBytesMax,
      why: `a record can take ${recordBytesMax} bytes (SECONDKEY_KAFKA_RECORD_BYTES_MAX, which can go down to 8 MiB)`,
      mend: String(recordBytesMax),
      isFatal: true,
    },
    {
      setting: 'cleanup.policy',
      holds: settings['cleanup.policy']?.includes('compact') ?? false,
      why: "compaction drops an action's earlier records",
      mend: 'delete',
      isFatal: true,
    },
    {
      setting: 'min.insync.replicas',
      holds: number('min.insync.replicas') < inSync,
      why: 'a record that one broker alone has acknowledged can be lost',
      mend: String(inSync),
    },
    {
      setting: 'unclean.leader.election.enable',
      holds: replicas > 1 && settings['unclean.leader.election.enable'] === 'true',
      why: 'a replica that is behind could take over, and lose acknowledged records',
      mend: 'false',
    },
    {
      setting: 'retention.ms',
      holds: number('retention.ms') >= 0 && number('retention.ms') < retentionMsMin,
      why: 'a service that is down for under a day would miss records',
      mend: String(7 * retentionMsMin),
    },
    {
      setting: 'retention.ms',
      holds: number('retention.ms') < 0 || number('retention.ms') > retentionMsMax,
      why: 'erased arguments would stay in the topic for over 30 days',
      mend: String(7 * retentionMsMin),
    },
  ];
  return rules.filter(({ holds }) => holds);
}

/** What is wrong with a topic, and the command that mends it. */
export function describeFaults(topic: string, settings: Settings, faults: readonly Fault[]): string[] {
  if (faults.length === 0) return [];
  const mends = faults.map(({ setting, mend }) => `${setting}=${mend}`).join();
  return [
    ...faults.map(({ setting, why }) => `${topic} has ${setting}=${settings[setting]}, but ${why}.`),
    `  kafka-configs.sh --bootstrap-server BROKER --alter --topic ${topic} --add-config ${mends}`,
  ];
}
