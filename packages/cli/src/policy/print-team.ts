import shipped from '../../../../examples/coding-agents.yaml';
import { teamPolicy } from './team.ts';

export const printTeamPolicy = () => void process.stdout.write(teamPolicy(shipped));
