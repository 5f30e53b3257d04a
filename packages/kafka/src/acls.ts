import { ConfigError } from '@secondkey/config';
import kafkajs, { type AclEntry } from 'kafkajs';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

interface Access {
  reads: string[];
  writes: string[];
}

/** Who may use which topic, and the Kafka users of the agent platforms and reviewer frontends. */
export interface AclPlan {
  access: { services: Record<string, Access>; recovery: Access; platform: Access; frontend: Access };
  platforms: readonly string[];
  frontends: readonly string[];
}

/** A service's user and its consumer group share one name. Any other user owns the groups `USER.*`. */
export function aclsFor({ access, platforms, frontends }: AclPlan, prefixed: (name: string) => string) {
  const { READ, WRITE } = AclOperationTypes;
  const { TOPIC, GROUP } = AclResourceTypes;
  const { LITERAL, PREFIXED } = ResourcePatternTypes;

  function allow(user: string, { reads, writes }: Access, group: string, pattern: number): AclEntry[] {
    const topic = (name: string) => ({
      resourceType: TOPIC,
      resourceName: prefixed(name),
      resourcePatternType: LITERAL,
    });
    return [
      ...reads.map((name) => ({ ...topic(name), operation: READ })),
      ...writes.map((name) => ({ ...topic(name), operation: WRITE })),
      { resourceType: GROUP, resourceName: group, resourcePatternType: pattern, operation: READ },
    ].map((rule) => ({
      ...rule,
      principal: `User:${user}`,
      host: '*',
      permissionType: AclPermissionTypes.ALLOW,
    }));
  }

  function outsider(user: string, granted: Access): AclEntry[] {
    // With a dot, or as the start of the prefix, it could join another's group and take its records.
    if (!/^[\w@-]+$/.test(user) || prefixed('').startsWith(`${user}.`)) {
      throw new ConfigError(
        `Cannot give "${user}" access. Use letters, digits and _@-, and not the topic prefix.`,
      );
    }
    return allow(user, granted, `${user}.`, PREFIXED);
  }

  return [
    ...Object.entries(access.services).flatMap(([service, granted]) =>
      allow(prefixed(service), granted, prefixed(service), LITERAL),
    ),
    ...allow(prefixed('recovery'), access.recovery, prefixed('recovery-'), PREFIXED),
    ...platforms.flatMap((user) => outsider(user, access.platform)),
    ...frontends.flatMap((user) => outsider(user, access.frontend)),
  ];
}
